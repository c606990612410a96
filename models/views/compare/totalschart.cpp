#include "totalschart.h"

#include "colors.h"
#include "comparemodel.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct Bar
{
    int run = 0;
    double value = 0;
    double merit = 0; // More is better.
};

struct Wording
{
    QString key; // Of the model's column.
    QString title;
    QString axis;
    QString against;
    QString headline;
    QString basis;
    QString missing;
};

Wording wordingOf(RankBy rankBy)
{
    switch (rankBy) {
    case RankBy::WorkPerDollar:
        return {"work_per_dollar",
                Tr::tr("Work per dollar on %1 in common"),
                Tr::tr("Work per second and dollar (longer is better)"),
                Tr::tr("%1 as much as %2"),
                Tr::tr("%1 does %2 as much work per dollar as %3, on %4 in common."),
                Tr::tr("A unit of work is one call of each; prices are as entered."),
                Tr::tr("No price was entered for %1.")};
    case RankBy::WorkPerJoule:
        return {"work_per_joule",
                Tr::tr("Work per joule on %1 in common"),
                Tr::tr("Work per joule (longer is better)"),
                Tr::tr("%1 as much as %2"),
                Tr::tr("%1 does %2 as much work per joule as %3, on %4 in common."),
                Tr::tr("A unit of work is one call of each; watts are as entered, not measured."),
                Tr::tr("No watts were entered for %1.")};
    case RankBy::Time: break;
    }
    return {"shared_time_s", Tr::tr("Total time on %1 in common"),
            Tr::tr("One call of each (shorter is faster)"), Tr::tr("%1 as fast as %2")};
}

} // namespace

ChartSpec compareTotalsChart(const StandingsModel &model, RankBy rankBy)
{
    const Comparison &comparison = model.comparison();
    const bool isTime = rankBy == RankBy::Time;
    const Wording wording = wordingOf(rankBy);
    ChartSpec spec{model.caption(), {wording.axis, isTime ? Unit::Seconds : Unit::Number}};
    spec.caption.title = wording.title.arg(describeShared(comparison));

    QList<Bar> bars;
    QStringList unknown;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        if (const double value = model.cell(run, wording.key).value.toDouble(); value > 0)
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
    if (isRanked && !isTime)
        spec.caption.headline = wording.headline.arg(
            comparison.labels[bars[0].run], formatFactor(bars[0].merit / bars[1].merit),
            comparison.labels[bars[1].run], describeShared(comparison));
    const auto baseline = std::ranges::find(bars, comparison.baseline, &Bar::run);
    const Bar reference =
        comparison.isBaselineChosen && baseline != bars.end() ? *baseline : bars.last();

    ChartSeries series{.style = ChartSeries::Bars};
    for (const Bar &bar : std::as_const(bars)) {
        const RunView &run = comparison.runs[bar.run];
        QString label = formatQuantity(bar.value, spec.x.unit);
        if (isRanked && bar.run != reference.run)
            label += " · "
                     + wording.against.arg(formatFactor(bar.merit / reference.merit),
                                           shortened(comparison.labels[reference.run], 24));
        series.points += ChartPoint{.x = bar.value,
                                    .y = double(spec.y.categories.size()),
                                    .toolTip = run.label + '\n' + label,
                                    .label = label,
                                    .layers = {run.id},
                                    .color = runColor(run)};
        spec.y.categories += comparison.labels[bar.run];
    }
    spec.series = {series};
    return spec;
}

} // namespace Layerscope
