#include "standingsmodel.h"

#include "benchmarks.h"
#include "figures.h"
#include "spreadcolumns.h"

namespace Layerscope {

StandingsModel::StandingsModel(Comparison comparison, const Caption &caption)
    : m_comparison(std::move(comparison))
{
    setTable({caption, makeColumns(), int(m_comparison.runs.size())});
}

QList<Column> StandingsModel::makeColumns() const
{
    const auto standing = [this](int row) -> const Comparison::Standing & {
        return m_comparison.standings[row];
    };
    const QString shared = formatCount(m_comparison.sharedRows);
    // With two runs, the pairwise figures are the same ones again.
    const bool hasLayers = !std::ranges::all_of(m_comparison.runs, isBenchmark);
    const Visibility pairwise = shownIf(hasLayers && m_comparison.runs.size() > 2);
    return QList<Column>{
               {"label", tr("Run"), Unit::None, tr("The fastest is bold"),
                [this](int row) {
                    const QString &label = m_comparison.labels[row];
                    return Cell(label)
                        .shownAs(row == m_comparison.baseline ? tr("%1 (baseline)").arg(label)
                                                              : label)
                        .marked(Emphasis::Best, m_comparison.winner == row);
                }},
               {"device",
                tr("Device"),
                Unit::None,
                {},
                [this](int row) { return m_comparison.runs[row].conditions[Condition::Device]; },
                Visibility::FilesOnly},
               {"workloads", tr("Measured"), Unit::Count, tr("Rows that this run has a time for"),
                [=](int row) { return standing(row).measuredRows; }, shownIf(hasLayers)},
               {"geomean_ratio", tr("Geomean time ratio"), Unit::Ratio,
                tr("Geometric mean of time over the baseline’s, on the rows that all runs share"),
                [=](int row) { return standing(row).onShared.geomean; }, shownIf(hasLayers)},
               {"sum_ratio", tr("Total time ratio"), Unit::Ratio,
                tr("Sum of times over the baseline’s sum, on the rows that all runs share"),
                [=](int row) { return standing(row).onShared.sum; }},
               {"pairwise_shared_workloads", tr("In pair"), Unit::Count,
                tr("Rows that this run shares with the baseline"),
                [=](int row) { return standing(row).pairwise.rows; }, pairwise},
               {"pairwise_geomean_ratio", tr("Pair geomean"), Unit::Ratio,
                tr("The geometric mean on the rows shared with the baseline"),
                [=](int row) { return standing(row).pairwise.geomean; }, pairwise},
               {"pairwise_sum_ratio", tr("Pair sum"), Unit::Ratio,
                tr("The ratio of sums on the rows shared with the baseline"),
                [=](int row) { return standing(row).pairwise.sum; }, pairwise},
               {"wins", tr("Wins"), Unit::Count,
                tr("Rows measured on several runs on which this one is fastest"),
                [=, this](int row) {
                    return m_comparison.isComparable ? Cell(standing(row).wins) : Cell();
                },
                shownIf(hasLayers)},
           }
           + addedLater({
               {"shared_time_s", hasLayers ? tr("Total on %1").arg(shared) : tr("Latency"),
                Unit::Seconds, tr("One call of each row that all runs share"),
                [=](int row) { return standing(row).sharedTimeS; }},
               {"price", tr("Price"), Unit::Number, tr("In dollars, as you entered it"),
                [this](int row) { return m_comparison.runs[row].costs.price; },
                Visibility::Optional},
               {"watts", tr("Watts"), Unit::Number, tr("As you entered them"),
                [this](int row) { return m_comparison.runs[row].costs.watts; },
                Visibility::Optional},
               {"work_per_dollar", tr("Work/s per $"), Unit::Number,
                tr("One over the price and the time of the network, or else of the shared rows"),
                [this](int row) { return m_comparison.workPerDollar(row); }},
               {"work_per_joule", tr("Work per J"), Unit::Number,
                tr("One over the watts and that time"),
                [this](int row) { return m_comparison.workPerJoule(row); }},
               {"step_time_s", tr("Step"), Unit::Seconds,
                tr("The length of an iteration, with all its waiting"),
                [this](int row) { return m_comparison.runs[row].run->stepTimeS; },
                shownIf(hasLayers)},
               {"time_s", tr("Sum of layers"), Unit::Seconds,
                tr("Of one iteration, with repeated layers and those that join no row"),
                [this](int row) { return totalTime(m_comparison.runs[row]); },
                shownIf(hasLayers && m_comparison.basis != Comparison::Basis::SharedRows)},
               {"items_per_s", tr("Throughput"), Unit::SamplesPerSecond,
                tr("A benchmark’s samples or tokens a second"),
                [this](int row) {
                    const RunView &run = m_comparison.runs[row];
                    return isBenchmark(run) ? itemsPerSecond(run) : std::nullopt;
                }},
           })
           + spreadColumns([this](int row) { return m_comparison.runs[row]; });
}

Record StandingsModel::content() const
{
    const QString prefix = "pairwise_";
    QVariantList runs;
    for (int row = 0; row < m_comparison.runs.size(); ++row) {
        Record own;
        Record pairwise;
        for (const Field &field : rowRecord(row)) {
            if (field.key.startsWith(prefix))
                pairwise += Field(field.key.sliced(prefix.size()), field.value);
            else
                own += field;
        }
        runs += toVariant(own << Field("pairwise", pairwise));
    }
    return {
        {"comparable", m_comparison.isComparable},
        {"matched_by", m_comparison.isByName ? "name" : "workload"},
        {"ranked_by", QStringList{"workloads", "step", "layers"}[int(m_comparison.basis)]},
        {"shared_workloads", m_comparison.sharedRows},
        {"baseline", orNull(m_comparison.labels.value(m_comparison.baseline))},
        {"winner", orNull(m_comparison.labels.value(m_comparison.winner.value_or(-1)))},
        {"limited_by", orNull(m_comparison.labels.value(m_comparison.limitingRun().value_or(-1)))},
        {"runs", runs}};
}

} // namespace Layerscope
