#include "totalschart.h"

#include "benchmarks.h"
#include "colors.h"
#include "comparewording.h"
#include "notices.h"
#include "spreadlegend.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct Bar
{
    int run = 0;
    double value = 0;
    double merit = 0; // More is better.
};

// What a bar is the time of.
struct Work
{
    QString name; // "21 workloads in common"
    QString unit; // "one call of each"
    QString timeTitle;
    QString timeAxis;
};

Work workOf(const Comparison &comparison)
{
    if (comparison.basis != Comparison::Basis::SharedRows && isBenchmark(comparison.runs.first()))
        return {describeTest(comparison.runs.first()), Tr::tr("one batch"), Tr::tr("Latency of %1"),
                Tr::tr("Latency (shorter is faster)")};
    if (comparison.basis == Comparison::Basis::Step)
        return {Tr::tr("this network"), Tr::tr("one step"), Tr::tr("Step time on %1"),
                Tr::tr("Time of a step (shorter is faster)")};
    if (comparison.basis == Comparison::Basis::SumOfLayers)
        return {Tr::tr("this network"), Tr::tr("all its layers"), Tr::tr("Total time on %1"),
                Tr::tr("Sum of the layers (shorter is faster)")};
    return {Tr::tr("%1 in common").arg(describeShared(comparison)), Tr::tr("one call of each"),
            Tr::tr("Total time on %1"), Tr::tr("One call of each (shorter is faster)")};
}

struct Wording
{
    std::optional<double> (Comparison::*valueOf)(int run) const;
    QString title;
    QString axis;
    QString headline;
    QString basis;
    QString missing;
};

Wording wordingOf(RankBy rankBy, const Work &work)
{
    switch (rankBy) {
    case RankBy::WorkPerDollar:
        return {&Comparison::workPerDollar,
                Tr::tr("Work per dollar on %1"),
                Tr::tr("Work per second and dollar (longer is better)"),
                Tr::tr("%1 does %2 as much work per dollar as %3, on %4."),
                Tr::tr("A unit of work is %1; prices are as entered.").arg(work.unit),
                Tr::tr("No price was entered for %1.")};
    case RankBy::WorkPerJoule:
        return {&Comparison::workPerJoule,
                Tr::tr("Work per joule on %1"),
                Tr::tr("Work per joule (longer is better)"),
                Tr::tr("%1 does %2 as much work per joule as %3, on %4."),
                Tr::tr("A unit of work is %1; watts are as entered, not measured.").arg(work.unit),
                Tr::tr("No watts were entered for %1.")};
    case RankBy::Time: break;
    }
    return {&Comparison::timeOfWork, work.timeTitle, work.timeAxis};
}

// Language models are quoted in tokens a second.
bool countsTokens(const Comparison &comparison)
{
    return comparison.basis != Comparison::Basis::SharedRows
           && std::ranges::all_of(comparison.runs, [](const RunView &run) {
                  return isBenchmark(run) && run.run->tokens && itemsPerSecond(run);
              });
}

// A factor is never below one, so that it is the one that the headline has.
QString describeAgainst(double meritRatio, bool isSpeed)
{
    if (meritRatio >= 1)
        return (isSpeed ? Tr::tr("%1 as fast") : Tr::tr("%1 as much"))
            .arg(formatFactor(meritRatio));
    return (isSpeed ? Tr::tr("%1 slower") : Tr::tr("%1 less")).arg(formatFactor(1 / meritRatio));
}

} // namespace

ChartSpec compareTotalsChart(const StandingsModel &model, RankBy rankBy)
{
    const Comparison &comparison = model.comparison();
    const bool isTime = rankBy == RankBy::Time;
    const Work work = workOf(comparison);
    const Wording wording = wordingOf(rankBy, work);
    ChartSpec spec{chartCaption(comparison, model.caption()),
                   {wording.axis, isTime ? Unit::Seconds : Unit::Number}};
    spec.caption.title = wording.title.arg(work.name);
    if (const QString lead = describeLeadInTotal(comparison); !lead.isEmpty())
        spec.caption.headline = lead;
    const bool isRate = isTime && countsTokens(comparison);
    if (isRate) {
        spec.caption.title = Tr::tr("Throughput of %1").arg(work.name);
        spec.x = {Tr::tr("Tokens per second (longer is faster)"), Unit::Number};
    }

    QList<Bar> bars;
    QStringList unknown;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        if (const double value = (comparison.*wording.valueOf)(run).value_or(0); value > 0)
            bars += {run, value, isTime ? 1 / value : value};
        else
            unknown += comparison.labels[run];
    }
    if (!isTime)
        spec.caption.notices.prepend(
            unknown.isEmpty() ? wording.basis
                              : wording.basis + ' ' + wording.missing.arg(listed(unknown)));
    if (bars.isEmpty()) {
        if (!isTime && comparison.sharedRows > 0)
            spec.caption.headline = wording.missing.arg(listed(unknown));
        return spec;
    }

    const bool isRanked = comparison.isComparable && !comparison.sharesTooLittle && bars.size() > 1;
    if (isRanked)
        std::ranges::stable_sort(bars, std::greater(), &Bar::merit);
    const auto baseline = std::ranges::find(bars, comparison.baseline, &Bar::run);
    const Bar reference = baseline == bars.end() || (!isTime && !comparison.isBaselineChosen)
                              ? bars.first()
                              : *baseline;
    if (isRanked && !isTime) {
        const Bar &other = reference.run == bars[0].run ? bars[1] : reference;
        spec.caption.headline = wording.headline.arg(comparison.labels[bars[0].run],
                                                     formatFactor(bars[0].merit / other.merit),
                                                     comparison.labels[other.run], work.name);
    }

    ChartSeries series{.style = ChartSeries::Bars};
    for (const Bar &bar : std::as_const(bars)) {
        const RunView &run = comparison.runs[bar.run];
        const auto row = double(spec.y.categories.size());
        const auto shown = [&](double value) { return isRate ? *run.run->tokens / value : value; };
        QString label =
            isRate ? formatRate(shown(bar.value)) : formatQuantity(bar.value, spec.x.unit);
        if (isRanked)
            label +=
                " · "
                + (bar.run == reference.run ? Tr::tr("baseline")
                                            : describeAgainst(bar.merit / reference.merit, isTime));
        series.points += ChartPoint{.x = shown(bar.value),
                                    .y = row,
                                    .toolTip = run.label + '\n' + label,
                                    .label = label,
                                    .layers = {run.id},
                                    .color = runColor(run)};
        if (const auto spread = measuredSpread(run);
            spread && isTime && (isBenchmark(run) || comparison.basis == Comparison::Basis::Step))
            series.points.last().whisker = {shown(spread->lowS), row, shown(spread->highS), row};
        spec.y.categories += comparison.labels[bar.run];
    }
    spec.series = {series};
    addSpreadLegend(spec, comparison.runs);
    return spec;
}

} // namespace Layerscope
