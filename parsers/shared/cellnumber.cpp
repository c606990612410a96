#include "cellnumber.h"

#include "text.h"

#include <QRegularExpression>

namespace Layerscope {

CellNumber::CellNumber(const QString &typed)
{
    const QString cell = typed.normalized(QString::NormalizationForm_KC); // For full-width digits.
    const auto isGrouping = [](QChar c) {
        return c.isSpace() || c == u'\'' || c == u'’' || c == u'_';
    };
    qsizetype at = 0;
    for (; at < cell.size(); ++at) {
        const QChar c = cell[at];
        const bool isExponent = c.toLower() == u'e' && !digits.isEmpty();
        if (c.isDigit() || isExponent || QStringView(u".,+-").contains(c))
            digits += c;
        else if (!isGrouping(c))
            break;
    }
    suffix = cell.sliced(at);
}

std::optional<QChar> CellNumber::decimalMark() const
{
    const bool takesPoint = value(u'.').has_value();
    if (takesPoint == value(u',').has_value())
        return std::nullopt;
    return takesPoint ? u'.' : u',';
}

std::optional<double> CellNumber::value(QChar decimalMark) const
{
    static const QRegularExpression grouped(R"(^[-+]?[1-9]\d{0,2}([.,]\d{3})+$)");
    const QChar groupMark = decimalMark == u'.' ? u',' : u'.';
    QString plain = digits;
    if (plain.contains(groupMark)) {
        if (!plain.section(decimalMark, 0, 0).contains(grouped)
            || plain.section(decimalMark, 1).contains(groupMark))
            return std::nullopt;
        plain.remove(groupMark);
    }
    return parseNumber(plain.replace(decimalMark, u'.'));
}

} // namespace Layerscope
