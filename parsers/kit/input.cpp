#include "input.h"

#include "quantity.h"
#include "tr.h"

namespace Layerscope {

QByteArray Input::readAll()
{
    QByteArray bytes;
    while (appendChunk(bytes)) {
        if (bytes.size() > limits().documentBytes)
            throw ParseError(Tr::tr("the file is over %1, the limit for this format")
                                 .arg(formatRoundQuantity(limits().documentBytes, Unit::Bytes)));
    }
    return bytes;
}

void Input::checkRecordSize(qsizetype bytes, Place place) const
{
    if (bytes > limits().recordBytes)
        throw ParseError(Tr::tr("a record is over the limit of %1; the rest was skipped")
                             .arg(formatRoundQuantity(limits().recordBytes, Unit::Bytes)),
                         place);
}

void Input::checkLayerCount(qsizetype layers) const
{
    if (layers > limits().layers)
        throw ParseError(
            Tr::tr("there are over %1 layers, which is the limit; the rest were skipped")
                .arg(formatCount(limits().layers)));
}

void Input::warn(const QString &cause, Place place)
{
    report(Diagnostic::Severity::Warning, cause, place);
}

void Input::reportLoss(const QString &cause, Place place)
{
    report(Diagnostic::Severity::Loss, cause, place);
}

void Input::report(Diagnostic::Severity severity, const QString &cause, Place place)
{
    // Causes can quote the file, so a badly damaged one could have millions of them.
    constexpr qsizetype mostCauses = 100;
    const QString listed = m_diagnostics.size() < mostCauses ? cause : Tr::tr("further problems");
    for (Diagnostic &known : m_diagnostics) {
        if (known.severity == severity && (known.cause == cause || known.cause == listed)) {
            ++known.count;
            return;
        }
    }
    m_diagnostics += Diagnostic{severity, path(), place, listed};
}

} // namespace Layerscope
