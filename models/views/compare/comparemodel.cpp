#include "comparemodel.h"

#include "comparewording.h"
#include "findingrecords.h"
#include "matching.h"
#include "notices.h"
#include "standingsmodel.h"

namespace Layerscope {

namespace {

// The slowest time over the fastest.
std::optional<double> gapIn(const Comparison::Row &row)
{
    std::optional<double> fastestS;
    std::optional<double> slowestS;
    for (const Comparison::Entry &entry : row.entries) {
        if (entry.timeS > 0) {
            fastestS = std::min(*entry.timeS, fastestS.value_or(*entry.timeS));
            slowestS = std::max(slowestS, entry.timeS);
        }
    }
    return fastestS ? std::optional(*slowestS / *fastestS) : std::nullopt;
}

// Many runs that each have rows of their own make a table whose size is the square of the input's.
qsizetype mostRowsOf(const Comparison &comparison)
{
    constexpr qsizetype alwaysAllowedCells = 250'000;
    constexpr qsizetype cellsPerEntry = 20;
    qsizetype entries = 0;
    for (const Comparison::Row &row : comparison.rows)
        entries += std::ssize(row.entries);
    return std::max(alwaysAllowedCells, cellsPerEntry * entries)
           / std::max<qsizetype>(comparison.runs.size(), 1);
}

} // namespace

CompareModel::CompareModel(Comparison comparison, const TextFilter &filter, Order order)
    : m_comparison(std::move(comparison))
{

    for (int row = 0; row < int(m_comparison.rows.size()); ++row) {
        if (filter.accepts({m_comparison.rows[row].name}))
            m_rows += row;
    }
    std::ranges::stable_sort(m_rows, std::greater(), [&](int index) {
        const Comparison::Row &row = m_comparison.rows[index];
        const auto timeS = row.of(m_comparison.baseline).timeS;
        return std::pair(row.measuredRuns, order == Order::SlowestFirst ? timeS
                                           : order == Order::ByName     ? 0
                                                                        : gapIn(row));
    });
    if (order == Order::ByName)
        std::ranges::stable_sort(m_rows, {}, [this](int index) {
            return std::pair(-m_comparison.rows[index].measuredRuns, m_comparison.rows[index].name);
        });
    const qsizetype matching = m_rows.size();
    m_rows.resize(std::min(matching, mostRowsOf(m_comparison)));
    m_batchVaries = variesIn(&CompareModel::batchOf);
    m_dataTypeVaries = variesIn(&CompareModel::dataTypeOf);

    const RunViews &runs = m_comparison.runs;
    Caption caption{listed(m_comparison.labels), describeComparison(m_comparison),
                    m_comparison.notices + m_comparison.leftOutNotices + sourceNotices(runs),
                    sourceFiles(runs)};
    caption.notices.prepend(limitingRunNotice(m_comparison));
    if (m_rows.size() < matching)
        caption.notices +=
            tr("The table would be nearly all blank, so it has only the %1 of %2 rows "
               "that most runs share; the totals use all.")
                .arg(formatCount(m_rows.size()), formatCount(matching));
    if (!filter.isEmpty())
        caption.notices += tr("Rows are filtered by “%1”; the totals are not.").arg(filter.text());
    setTable({caption, makeColumns(), int(m_rows.size())});
}

QList<Column> CompareModel::makeColumns() const
{
    QList<Column> columns = {
        {"name", m_comparison.isByName ? tr("Layer") : tr("Workload"), Unit::None,
         tr("What the runs are matched on"), [this](int row) { return comparisonRow(row).name; }},
        {"batch", tr("Batch"), Unit::Count, tr("The workload’s batch"),
         [this](int row) { return batchOf(row); }, shownIf(m_batchVaries)},
        {"dtype", tr("Data type"), Unit::None, tr("The workload’s data type"),
         [this](int row) { return dataTypeOf(row); }, shownIf(m_dataTypeVaries)},
    };
    const QStringList &labels = m_comparison.labels;
    for (int run = 0; run < labels.size(); ++run) {
        columns +=
            Column{"time_s:" + labels[run], labels[run], Unit::Seconds,
                   tr("Time of one call on %1; blank if it was not measured. The fastest is bold")
                       .arg(labels[run]),
                   [this, run](int row) {
                       const Comparison::Row &own = comparisonRow(row);
                       return Cell(own.of(run).timeS).marked(Emphasis::Best, own.winner == run);
                   }};
        if (run == m_comparison.baseline)
            continue;
        columns +=
            Column{"ratio:" + labels[run], tr("Ratio"), Unit::Ratio,
                   tr("Time on %1 over time on %2").arg(labels[run], labels[m_comparison.baseline]),
                   [this, run](int row) { return m_comparison.ratio(comparisonRow(row), run); }};
    }
    columns += Column{"winner",
                      tr("Fastest"),
                      Unit::None,
                      tr("Blank in a tie, or if the runs cannot be ranked"),
                      [this](int row) {
                          return m_comparison.labels.value(comparisonRow(row).winner.value_or(-1));
                      },
                      Visibility::Optional};
    return columns;
}

Cell CompareModel::batchOf(int row) const
{
    const LayerSet set = layersOf(row);
    const RunView &run = *findRun(m_comparison.runs, set.run);
    const auto &workload = run.layers()[set.layers.first()].workload;
    return workload && !m_comparison.isByName ? workload->batch : run.conditions.batch();
}

Cell CompareModel::dataTypeOf(int row) const
{
    if (m_comparison.isByName)
        return {};
    for (const auto &[run, timeS, layers] : comparisonRow(row).entries) {
        const RunView &view = m_comparison.runs[run];
        if (const QString types = view.dataTypesOf(*view.layers()[layers.first()].workload);
            !types.isEmpty())
            return types;
    }
    return {};
}

bool CompareModel::variesIn(Cell (CompareModel::*get)(int) const) const
{
    QSet<QString> values;
    for (int row = 0; row < m_rows.size() && values.size() < 2; ++row) {
        if (const QVariant value = (this->*get)(row).value; value.isValid())
            values.insert(value.toString());
    }
    return values.size() > 1;
}

QString CompareModel::labelOf(int row) const
{
    QString label = comparisonRow(row).name;
    if (const QVariant batch = batchOf(row).value; m_batchVaries && batch.isValid())
        label += tr(", batch %1").arg(batch.toLongLong());
    if (const QVariant type = dataTypeOf(row).value; m_dataTypeVaries && type.isValid())
        label += ", " + type.toString();
    return label;
}

LayerSet CompareModel::layersOf(int row) const
{
    const Comparison::Row &own = comparisonRow(row);
    const Comparison::Entry &ofBaseline = own.of(m_comparison.baseline);
    const Comparison::Entry &entry = ofBaseline.layers.isEmpty() ? own.entries.front() : ofBaseline;
    return {m_comparison.runs[entry.run].id, entry.layers};
}

QList<int> CompareModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    const bool isCompared = findRun(m_comparison.runs, run.id) != nullptr;
    QList<int> rows;
    for (int column = 0; column < m_comparison.runs.size() && rows.isEmpty(); ++column) {
        const RunView &other = m_comparison.runs[column];
        if (!isCompared || other.id == run.id) {
            rows = rowsWithLayers(int(m_rows.size()), correspondingLayers(run, layers, other),
                                  [&](int row) { return comparisonRow(row).of(column).layers; });
        }
    }
    return rows;
}

Record CompareModel::content() const
{
    QVariantList rows;
    for (const int row : orderedRows()) {
        QVariantList times;
        QVariantList ratios;
        for (int run = 0; run < m_comparison.runs.size(); ++run) {
            times += Cell(comparisonRow(row).of(run).timeS).value;
            ratios += Cell(m_comparison.ratio(comparisonRow(row), run)).value;
        }
        rows += toVariant(rowRecord(row).first(3)
                          + Record{{"times_s", times},
                                   {"ratios", ratios},
                                   {"winner", cell(row, "winner").value}});
    }
    return StandingsModel(m_comparison, caption()).content()
           + Record{{"findings", findingRecords(findingsOf(m_comparison), m_comparison.runs)},
                    {"workloads", rows}};
}

} // namespace Layerscope
