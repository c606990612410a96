#include "colors.h"
#include "notices.h"
#include "overview.h"
#include "splitbars.h"
#include "tr.h"

namespace Layerscope {

ChartSpec overviewChart(const Overview &overview, const Caption &caption)
{
    ChartSpec spec{caption, {Tr::tr("Time"), Unit::Seconds}};
    if (!overview.advice)
        return spec;
    const Advice &advice = *overview.advice;
    const auto summary = withAStep(overview.run.run->timelineSummary);
    const MeanStep &step = *summary->leadingStep();
    addSplitBars(spec, {{Tr::tr("As recorded"), step.timeS, step.split, {overview.run.id}}});
    for (ChartSeries &series : spec.series)
        series.points.first().row = -1;

    ChartSeries bars{.name = Tr::tr("Predicted"),
                     .style = ChartSeries::Bars,
                     .color = categoryColor(2),
                     .accent = ChartPoint::Accent::Estimated};
    ChartSeries ranges{Tr::tr("Range"), ChartSeries::Ranges};
    const auto add = [&](const QString &name, const StepPrediction &prediction, int row) {
        const auto y = double(spec.y.categories.size());
        spec.y.categories += name;
        bars.points +=
            {.x = prediction.stepTimeS,
             .y = y,
             .toolTip = name + '\n' + Tr::tr("about %1").arg(formatPredicted(prediction)),

             .layers = row < 0 ? LayerSet{overview.run.id} : advice.fixes[row].layers,
             .row = row,
             .accent = ChartPoint::Accent::Estimated};
        ranges.points += {.x = prediction.highS,
                          .y = y,
                          .label = Tr::tr("about %1").arg(formatPredicted(prediction.stepTimeS)),
                          .start = prediction.lowS};
    };
    constexpr qsizetype mostBars = 3;
    for (int row = 0; row < std::min(advice.fixes.size(), mostBars); ++row) {
        const Fix &fix = *advice.fixes[row].fix;
        if (fix.after.isEmpty())
            add(QString("%1. %2").arg(row + 1).arg(fix.title), fix.prediction, row);
    }
    if (advice.together) {
        add(Tr::tr("With %1").arg(advice.numbersOf(advice.combined)), *advice.together, -1);
        for (int row = 0; row < advice.fixes.size(); ++row) {
            const Fix &fix = *advice.fixes[row].fix;
            if (advice.combined.contains(fix.key) && (row >= mostBars || !fix.after.isEmpty()))
                spec.caption.notices += Tr::tr("Fix %1: %2.").arg(row + 1).arg(fix.title);
        }
    }
    if (!bars.points.isEmpty())
        spec.series += {bars, ranges};
    spec.y.allCategories = 0;
    return spec;
}

} // namespace Layerscope
