#include "cellreader.h"

#include "cellnumber.h"
#include "profilebuilder.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope::Csv {
namespace {

bool meansUnknown(QStringView cell)
{
    static const QStringList spellings = {"-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none"};
    return cell.isEmpty()
           || (!cell.front().isDigit() && spellings.contains(cell, Qt::CaseInsensitive));
}

} // namespace

CellReader::CellReader(const Mapping &mapping, Input *input)
    : m_mapping(mapping)
    , m_input(input)
    , m_isOwn(mapping.header.isOwn())
{}

std::optional<double> CellReader::number(const Row &row, qsizetype column)
{
    const QStringView cell = text(row, column);
    if (meansUnknown(cell))
        return std::nullopt;
    if (const auto plain = plainNumber(cell, decimalMark()))
        return plain;
    const CellNumber number(cell.toString());
    const auto value = number.value(decimalMark());
    if (value >= 0 && number.suffix.isEmpty())
        return value;
    warn(Tr::tr("a value under “%1” is no plain number, and was left blank")
             .arg(m_mapping.header.titles[column]),
         row.place);
    return std::nullopt;
}

std::optional<qint64> CellReader::count(const Row &row, qsizetype column)
{
    const auto value = number(row, column);
    return value && *value < 0x1p53 && *value == std::round(*value) ? std::optional(qint64(*value))
                                                                    : std::nullopt;
}

std::optional<double> CellReader::time(const Row &row, qsizetype column,
                                       std::optional<double> unitOfColumn)
{
    const QStringView cell = text(row, column);
    if (meansUnknown(cell))
        return std::nullopt;
    auto value = plainNumber(cell, decimalMark());
    QString suffix;
    if (!value) {
        const CellNumber number(cell.toString());
        value = number.value(decimalMark());
        suffix = number.suffix;
    }
    auto unit = suffix.isEmpty() ? unitOfColumn : secondsPerUnit(suffix);
    if (value && !unit && suffix.isEmpty()) {
        unit = m_mapping.secondsPerBareNumber;
        if (!unit) {
            throw ParseError(Tr::tr("the time “%1” has no unit; put one in the header, as in “time "
                                    "(ms)”, or use --set time-unit=ms")
                                 .arg(cell),
                             row.place);
        }
    }
    if (value && unit && isPlausibleTime(*value * *unit))
        return *value * *unit;
    ++m_problems;
    if (m_input)
        m_input->reportLoss(
            Tr::tr("the time is unreadable or impossible; the layer is kept without one"),
            row.place);
    return std::nullopt;
}

void CellReader::warn(const QString &cause, Place place)
{
    ++m_problems;
    if (m_input)
        m_input->warn(cause, place);
}

} // namespace Layerscope::Csv
