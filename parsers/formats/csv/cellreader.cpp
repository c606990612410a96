#include "cellreader.h"

#include "cellnumber.h"
#include "quantity.h"
#include "tr.h"
#include "workloadtext.h"

namespace Layerscope::Csv {
namespace {

bool meansUnknown(QStringView cell)
{
    static const QStringList spellings = {"-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none"};
    return cell.isEmpty()
           || (!cell.front().isDigit() && spellings.contains(cell, Qt::CaseInsensitive));
}

} // namespace

CellReader::CellReader(const Mapping &mapping, Input &input)
    : m_mapping(mapping)
    , m_input(input)
    , m_isOwn(mapping.header.isOwn())
{}

std::optional<double> CellReader::number(const Row &row, qsizetype column)
{
    const QString cell = text(row, column);
    if (meansUnknown(cell))
        return std::nullopt;
    const CellNumber number(cell);
    const auto value = number.value(decimalMark());
    if (value >= 0 && number.suffix.isEmpty())
        return value;
    m_input.warn(Tr::tr("a value under “%1” is not a plain number, and was left blank")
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
    const QString cell = text(row, column);
    if (meansUnknown(cell))
        return std::nullopt;
    const CellNumber number(cell);
    const auto value = number.value(decimalMark());
    const QString &suffix = number.suffix;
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
    m_input.reportLoss(
        Tr::tr("the time is unreadable or impossible; the layer is kept without one"), row.place);
    return std::nullopt;
}

Layer CellReader::layer(const Row &row, ProfileBuilder &builder)
{
    const auto textOf = [&](const QString &key) { return text(row, columnOf(key)); };
    const auto numberOf = [&](const QString &key) { return number(row, columnOf(key)); };
    const auto countOf = [&](const QString &key) { return count(row, columnOf(key)); };
    // A module's row has inclusive figures too, which would count its children twice.
    const auto own = [&](const QString &key) {
        return columnOf("own_" + key) >= 0 ? "own_" + key : key;
    };
    Layer layer{.name = textOf("name"),
                .type = builder.intern(textOf("type")),
                .module = builder.intern(textOf("module")),
                .parameters = countOf(own("parameters")),
                .statedFlops = numberOf(own("flops")),
                .timeS = time(row, columnOf("time_s"), m_mapping.header.secondsPerUnit),
                .spreadS = numberOf("spread_s"),
                .samples = countOf("samples"),
                .calls = numberOf("calls"),
                .phase = phaseFromKey(textOf("phase")),
                .role = roleFromKey(textOf("role")),
                .place = row.place,
                .sourceText = row.text,
                .arithmetic = arithmeticFromKey(textOf("arithmetic")),
                .mayShareWeights = textOf("may_share_weights").toLower() == u"true"};
    if (const QString spelling = textOf("workload"); !spelling.isEmpty()) {
        if (const auto geometry = parseGeometry(spelling)) {
            Workload workload{*geometry, countOf("workload_batch")};
            const DataTypes types(textOf("dtype"));
            setDataTypes(workload, types.input, types.output, types.weights);
            layer.workload = builder.intern(workload);
        } else {
            m_input.warn(
                Tr::tr("a workload is not spelled as Layerscope spells them, and was ignored"),
                row.place);
        }
    }
    if (!m_isOwn)
        return layer;
    layer.allocatedBytes = numberOf("allocated_bytes");
    layer.keptBytes = numberOf("kept_bytes");
    const MeasuredCost cost{numberOf("measured_flops"), numberOf("measured_bytes"),
                            textOf("measured_dtype")};
    if (cost.flops || cost.bytes)
        layer.measured = std::make_shared<const MeasuredCost>(cost);
    return layer;
}

} // namespace Layerscope::Csv
