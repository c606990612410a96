#include "scalingresult.h"

namespace Layerscope {
namespace {

ScalingResult::Trend trendOf(const Curve &curve, std::optional<double> budgetS)
{
    const auto fit = fitLine(curve);
    return {curve, fit, bestPoint(curve, budgetS),
            fit && budgetS ? bestFittedBatch(curve, *fit, *budgetS) : std::nullopt};
}

} // namespace

const RunView &ScalingResult::Line::runAt(qint64 batch) const
{
    return *std::ranges::lower_bound(series.runs, batch, {},
                                     [](const RunView &run) { return *run.conditions.batch(); });
}

ScalingResult scalingOf(const RunViews &runs, std::optional<double> budgetS,
                        const std::optional<ScalingResult::Part> &part, const std::stop_token &stop)
{
    ScalingResult result{.series = findSeries(runs), .budgetS = budgetS, .part = part};
    for (const Series &series : std::as_const(result.series)) {
        throwIfStopped(stop);
        const Curve curve =
            part ? layersCurve(series, part->run, part->layers) : wholeRunCurve(series);
        if (curve.isEmpty())
            continue;
        const Curve steps = part ? Curve() : stepCurve(series);
        result.lines += {trendOf(steps.isEmpty() ? curve : steps, budgetS), series,
                         trendOf(curve, budgetS), !steps.isEmpty()};
    }
    return result;
}

} // namespace Layerscope
