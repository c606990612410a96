#include "layerreader.h"

#include "tr.h"
#include "workloadtext.h"

namespace Layerscope::Csv {

LayerReader::LayerReader(const Mapping &mapping, CellReader &cells, SharedInterner &interner)
    : m_mapping(mapping)
    , m_cells(cells)
    , m_interner(interner)
    , m_columns(findColumns())
{}

LayerReader::Columns LayerReader::findColumns() const
{
    const auto any = [this](const char *key) { return m_cells.columnOf(key); };
    const auto exported = [&](const char *key) { return m_mapping.header.isOwn() ? any(key) : -1; };
    // A module's row has inclusive figures too, which would count its children twice.
    const auto ownOr = [&](const char *own, const char *plain) {
        return any(own) >= 0 ? any(own) : any(plain);
    };
    return {.name = any("name"),
            .type = any("type"),
            .module = any("module"),
            .workload = any("workload"),
            .batch = any("workload_batch"),
            .dataType = any("dtype"),
            .parameters = ownOr("own_parameters", "parameters"),
            .flops = ownOr("own_flops", "flops"),
            .time = any("time_s"),
            .spread = any("spread_s"),
            .samples = any("samples"),
            .calls = any("calls"),
            .phase = any("phase"),
            .role = any("role"),
            .arithmetic = any("arithmetic"),
            .sharesWeights = any("may_share_weights"),
            .allocatedBytes = exported("allocated_bytes"),
            .keptBytes = exported("kept_bytes"),
            .measuredFlops = exported("measured_flops"),
            .measuredBytes = exported("measured_bytes"),
            .measuredType = exported("measured_dtype")};
}

void LayerReader::read(const Row &row, Layer &layer)
{
    // Most sheets have few of these columns.
    const auto has = [&](qsizetype column) { return !row.cells[column].isEmpty(); };
    const auto readNumber = [&](qsizetype column, std::optional<double> &number) {
        if (has(column))
            number = m_cells.number(row, column);
    };
    const auto readCount = [&](qsizetype column, std::optional<qint64> &count) {
        if (has(column))
            count = m_cells.count(row, column);
    };
    layer.timeS = m_cells.time(row, m_columns.time, m_mapping.header.secondsPerUnit);
    layer.name = m_cells.text(row, m_columns.name).toString();
    layer.type = shared(row, m_columns.type);
    layer.module = shared(row, m_columns.module);
    layer.workload = workloadOf(row);
    layer.place = row.place;
    layer.sourceText = row.text;
    readCount(m_columns.parameters, layer.parameters);
    readNumber(m_columns.flops, layer.statedFlops);
    readNumber(m_columns.spread, layer.spreadS);
    readCount(m_columns.samples, layer.samples);
    readNumber(m_columns.calls, layer.calls);
    readNumber(m_columns.allocatedBytes, layer.allocatedBytes);
    readNumber(m_columns.keptBytes, layer.keptBytes);
    if (has(m_columns.phase))
        layer.phase = phaseFromKey(shared(row, m_columns.phase));
    if (has(m_columns.role))
        layer.role = roleFromKey(shared(row, m_columns.role));
    if (has(m_columns.arithmetic))
        layer.arithmetic = arithmeticFromKey(shared(row, m_columns.arithmetic));
    if (has(m_columns.sharesWeights))
        layer.mayShareWeights =
            m_cells.text(row, m_columns.sharesWeights).compare(u"true", Qt::CaseInsensitive) == 0;
    if (has(m_columns.measuredFlops) || has(m_columns.measuredBytes))
        layer.measured = measuredCostOf(row);
}

const QString &LayerReader::shared(const Row &row, qsizetype column)
{
    static const QString none;
    const QStringView text = m_cells.text(row, column);
    if (text.isEmpty())
        return none;
    if (const auto known = m_strings.constFind(text); known != m_strings.cend())
        return *known;
    const QString copy = text.toString();
    return *m_strings.insert(copy, copy);
}

std::shared_ptr<const Workload> LayerReader::workloadOf(const Row &row)
{
    const QString spelling = shared(row, m_columns.workload);
    if (spelling.isEmpty())
        return nullptr;
    const QString &dataType = shared(row, m_columns.dataType);
    const auto batch = m_cells.count(row, m_columns.batch);
    const auto [known, isNew] =
        m_workloads.try_emplace({spelling.constData(), dataType.constData(), batch});
    if (const auto geometry = isNew ? parseGeometry(spelling) : std::nullopt) {
        Workload workload{*geometry, batch};
        const DataTypes types(dataType);
        setDataTypes(workload, types.input, types.output, types.weights);
        known->second = m_interner.intern(workload);
    }
    if (!known->second)
        m_cells.warn(Tr::tr("a workload is not spelled as Layerscope spells them, and was ignored"),
                     row.place);
    return known->second;
}

std::shared_ptr<const MeasuredCost> LayerReader::measuredCostOf(const Row &row)
{
    const MeasuredCost cost{m_cells.number(row, m_columns.measuredFlops),
                            m_cells.number(row, m_columns.measuredBytes),
                            shared(row, m_columns.measuredType)};
    return cost.flops || cost.bytes ? std::make_shared<const MeasuredCost>(cost) : nullptr;
}

} // namespace Layerscope::Csv
