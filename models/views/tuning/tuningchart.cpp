#include "tuningchart.h"

#include "colors.h"
#include "notices.h"
#include "tr.h"

#include <ranges>

namespace Layerscope {
namespace {

QString describeProgress(const Layer &layer, const TuningProgress &progress)
{
    if (!layer.timeS)
        return Tr::tr("None of %Ln trial(s) succeeded.", nullptr, progress.trials);
    return Tr::tr("The best of %Ln trial(s) takes %1; trial %2 came within 5% of it, and trial %3 "
                  "within 1%.",
                  nullptr, progress.trials)
        .arg(formatTime(*layer.timeS), formatCount(*progress.within5Percent),
             formatCount(*progress.within1Percent));
}

ChartSeries failedTrials(const QList<double> &positions)
{
    ChartSeries series{Tr::tr("Failed, so without a time (%1)").arg(formatCount(positions.size())),
                       ChartSeries::Crosses, categoryColor(1)};
    // Closer ones would hide each other.
    const double leastGap = positions.last() / 2000;
    for (const double position : positions) {
        if (series.points.isEmpty() || position >= series.points.last().x + leastGap)
            series.points += ChartPoint{position};
    }
    return series;
}

// A time of zero has no place on the logarithmic axis.
QList<QPointF> outermostOf(const QList<QPointF> &trials)
{
    auto drawn = trials | std::views::filter([](QPointF trial) { return trial.y() > 0; });
    if (drawn.empty())
        return {};
    const auto [fastest, slowest] = std::ranges::minmax(drawn, {}, &QPointF::y);
    return {fastest, slowest, trials.last()};
}

} // namespace

ChartSpec tuningChart(const TuningModel &model, int row, TuningAxis axis)
{
    ChartSpec spec{model.caption()};
    if (model.rowCount() == 0)
        return spec;

    const Layer &layer = model.layerOf(row);
    const TuningProgress &progress = model.progress(row);
    if (axis == TuningAxis::TuningTime && progress.tuningS == 0) {
        axis = TuningAxis::TrialNumber;
        spec.caption.notices += Tr::tr("The log does not record the time spent on tuning.");
    }
    const TuningCurve curve = curveOf(layer.trials, axis);

    spec.caption.title =
        Tr::tr("Tuning %1 on %2").arg(shortened(layer.name, 60), model.runOf(row).label);
    spec.caption.headline = describeProgress(layer, progress);
    spec.x = axis == TuningAxis::TrialNumber
                 ? ChartAxis{Tr::tr("Trial"), Unit::Count}
                 : ChartAxis{Tr::tr("Time spent on building and measuring"), Unit::Seconds};
    if (!curve.failures.isEmpty())
        spec.series += failedTrials(curve.failures);
    if (curve.trials.isEmpty())
        return spec;
    spec.y = {Tr::tr("Time per call"), Unit::Seconds, ChartAxis::Log10};

    spec.cloud = {
        Tr::tr("Trial"), curve.trials, curve.numbers, [trials = layer.trials](qint64 number) {
            const Trial &trial = trials[number - 1];
            return Tr::tr("Trial %1: %2\nLine %3")
                .arg(formatCount(number), formatTime(trial.timeS), formatCount(trial.line));
        }};
    spec.inView = outermostOf(curve.trials);
    spec.cloud.run = model.runOf(row).id;
    ChartSeries best{Tr::tr("Best so far"), ChartSeries::Steps, runColor(model.runOf(row))};
    for (const QPointF &corner : curve.bestSoFar)
        best.points += ChartPoint{corner.x(), corner.y()};
    spec.series.prepend(best);
    return spec;
}

} // namespace Layerscope
