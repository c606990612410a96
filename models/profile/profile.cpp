#include "profile.h"

#include "quantity.h"
#include "tr.h"

#include <QFileInfo>

#include <algorithm>

namespace Layerscope {

namespace {

const QStringList phaseKeys = {"", "forward", "backward", "mixed"};
const QStringList roleKeys = {"",           "conversion",   "generated",
                              "collective", "unattributed", "whole_network"};
const QStringList arithmeticKeys = {"", "plain", "wide_sums", "narrow_sums"};
const QStringList caveatKeys = {"", "cold", "lost_kernels"};

} // namespace

QString phaseKey(Phase phase)
{
    return phaseKeys[qsizetype(phase)];
}

Phase phaseFromKey(const QString &key)
{
    return Phase(std::max<qsizetype>(phaseKeys.indexOf(key), 0));
}

QString roleKey(Role role)
{
    return roleKeys[qsizetype(role)];
}

Role roleFromKey(const QString &key)
{
    return Role(std::max<qsizetype>(roleKeys.indexOf(key), 0));
}

QString arithmeticKey(Arithmetic arithmetic)
{
    return arithmeticKeys[qsizetype(arithmetic)];
}

Arithmetic arithmeticFromKey(const QString &key)
{
    return Arithmetic(std::max<qsizetype>(arithmeticKeys.indexOf(key), 0));
}

QString caveatKey(Caveat caveat)
{
    return caveatKeys[qsizetype(caveat)];
}

Caveat caveatFromKey(const QString &key)
{
    return Caveat(std::max<qsizetype>(caveatKeys.indexOf(key), 0));
}

QString percentileKey(int percent)
{
    return QString("p%1_time_s").arg(percent);
}

std::shared_ptr<const MeasuredCost> MeasuredCost::times(double factor) const
{
    const auto scaled = [=](std::optional<double> size) {
        return size ? std::optional(*size * factor) : size;
    };
    return std::make_shared<const MeasuredCost>(
        MeasuredCost{scaled(flops), scaled(bytes), dataType});
}

QString Diagnostic::severityKey() const
{
    static const QStringList keys = {"warning", "loss", "error"};
    return keys[qsizetype(severity)];
}

QString Place::text() const
{
    if (line > 0)
        return Tr::tr("line %1").arg(line);
    return offset >= 0 ? Tr::tr("byte %1").arg(offset) : QString();
}

QString Diagnostic::text() const
{
    QString where = path;
    if (place.line > 0)
        where += ':' + QString::number(place.line);
    else if (place.offset >= 0)
        where += ": " + place.text();
    const QString message = where + ": " + cause;
    return count > 1 ? Tr::tr("%1 (%2 times)").arg(message, formatCount(count)) : message;
}

QStringList Source::paths() const
{
    QStringList all = QStringList(path) + companionPaths;
    return modelPath.isEmpty() ? all : all << modelPath;
}

bool Profile::isComplete() const
{
    return std::ranges::all_of(diagnostics, [](const Diagnostic &diagnostic) {
        return diagnostic.severity == Diagnostic::Severity::Warning;
    });
}

Source Profile::source() const
{
    Source source{path,       isFormatChosen ? format : QString(),
                  {},         companionPaths + missingCompanionPaths,
                  pastedText, modelPath};
    for (const Setting &setting : settings) {
        if (!setting.value.isEmpty())
            source.settings.insert(setting.key, setting.value);
    }
    return source;
}

QString Profile::fileName() const
{
    return QFileInfo(path).fileName();
}

} // namespace Layerscope
