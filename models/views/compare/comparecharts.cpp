#include "comparecharts.h"

#include "colors.h"
#include "comparewording.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

QString describeEntry(const Comparison &comparison, const Comparison::Row &row, int run)
{
    QString text = comparison.labels[run] + ": " + formatTime(*row.of(run).timeS);
    if (const auto ratio = comparison.ratio(row, run); ratio && run != comparison.baseline)
        text += " (" + formatQuantity(*ratio, Unit::Ratio) + ')';
    return text;
}

QString describePair(const Comparison &comparison, int run)
{
    const Ratios &pair = comparison.standings[run].pairwise;
    if (!pair.geomean || !pair.sum)
        return Tr::tr("The two runs have nothing in common.");
    const bool isSlower = *pair.geomean > 1;
    const auto lead = [=](double ratio) { return formatFactor(isSlower ? ratio : 1 / ratio); };
    return (comparison.isByName ? Tr::tr("%1 is %2 as fast as %3 on the %Ln layer(s) that both "
                                         "have (by geometric mean; %4 by total time).",
                                         nullptr, pair.rows)
                                : Tr::tr("%1 is %2 as fast as %3 on the %Ln workload(s) that both "
                                         "have (by geometric mean; %4 by total time).",
                                         nullptr, pair.rows))
        .arg(comparison.labels[isSlower ? comparison.baseline : run], lead(*pair.geomean),
             comparison.labels[isSlower ? run : comparison.baseline], lead(*pair.sum));
}

} // namespace

ChartSpec compareDotsChart(const CompareModel &model)
{
    const Comparison &comparison = model.comparison();
    ChartSpec spec{
        chartCaption(comparison, model.caption()),
        {Tr::tr("Time per call (log scale; left is faster)"), Unit::Seconds, ChartAxis::Log10}};
    if (comparison.runs.isEmpty())
        return spec;
    spec.caption.title =
        (comparison.isByName ? Tr::tr("Time per layer: %1") : Tr::tr("Time per workload: %1"))
            .arg(spec.caption.title);

    for (int run = 0; run < comparison.runs.size(); ++run)
        spec.series += ChartSeries{comparison.labels[run],
                                   ChartSeries::Points,
                                   runColor(comparison.runs[run]),
                                   {},
                                   comparison.runs[run].style};

    // The headline is about the rows that all runs share. The table has the others too.
    QList<int> rows = model.orderedRows();
    const auto isPartial = [&](int row) {
        return model.comparisonRow(row).measuredRuns < comparison.runs.size();
    };
    if (!std::ranges::all_of(rows, isPartial))
        rows.removeIf(isPartial);
    spec.y.allCategories = rows.size();
    for (const int row : rows.mid(0, mostCategories)) {
        const Comparison::Row &own = model.comparisonRow(row);
        const QString label = model.labelOf(row);
        for (int run = 0; run < comparison.runs.size(); ++run) {
            if (const Comparison::Entry &entry = own.of(run); entry.timeS > 0) {
                spec.series[run].points +=
                    ChartPoint{.x = *entry.timeS,
                               .y = double(spec.y.categories.size()),
                               .toolTip = label + '\n' + describeEntry(comparison, own, run),
                               .layers = {comparison.runs[run].id, entry.layers},
                               .row = row,
                               .size = 9};
            }
        }
        spec.y.categories += label;
    }
    return spec;
}

ChartSpec compareScatterChart(const CompareModel &model, int other)
{
    const Comparison &comparison = model.comparison();
    ChartSpec spec{.caption = chartCaption(comparison, model.caption()), .hasEqualAxes = true};
    if (comparison.runs.isEmpty())
        return spec;
    const int baseline = comparison.baseline;
    const RunViews pair = {comparison.runs[baseline], comparison.runs[other]};
    spec.caption.sources = sourceFiles(pair);
    if (comparison.runs.size() > 2)
        spec.caption.notices = compareRuns(pair).notices + sourceNotices(pair);
    spec.caption.title =
        Tr::tr("%1 against %2").arg(comparison.labels[other], comparison.labels[baseline]);
    if (comparison.isComparable)
        spec.caption.headline = describePair(comparison, other);
    spec.x = {Tr::tr("Time on %1").arg(comparison.labels[baseline]), Unit::Seconds,
              ChartAxis::Log10};
    spec.y = {Tr::tr("Time on %1").arg(comparison.labels[other]), Unit::Seconds, ChartAxis::Log10};

    ChartSeries points{comparison.isByName ? Tr::tr("Layer") : Tr::tr("Workload"),
                       ChartSeries::Points,
                       runColor(comparison.runs[other]),
                       {},
                       comparison.runs[other].style};
    for (const int row : model.orderedRows()) {
        const Comparison::Row &own = model.comparisonRow(row);
        const auto x = own.of(baseline).timeS;
        const auto y = own.of(other).timeS;
        if (x > 0 && y > 0) {
            points.points += ChartPoint{.x = *x,
                                        .y = *y,
                                        .toolTip = model.labelOf(row) + '\n'
                                                   + describeEntry(comparison, own, baseline) + '\n'
                                                   + describeEntry(comparison, own, other),
                                        .layers = model.layersOf(row),
                                        .row = row};
        }
    }
    spec.series = {points,
                   {Tr::tr("Equal time"), ChartSeries::DashedLine, {}, {{1e-9, 1e-9}, {1e6, 1e6}}}};
    return spec;
}

} // namespace Layerscope
