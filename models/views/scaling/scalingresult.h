#pragma once

#include "scaling.h"
#include "stop.h"

namespace Layerscope {

// Time against batch size, for each series among some runs.
struct ScalingResult
{
    struct Trend
    {
        Curve curve;
        std::optional<Fit> fit;
        std::optional<ScalingPoint> best;
        std::optional<qint64> bestFittedBatch;

        // Whether the fit promises more than was measured.
        bool hasBetterFit() const { return best && bestFittedBatch > best->batch; }
    };

    // Its own trend is the one to go by: that of the steps, where the runs have step times.
    struct Line : Trend
    {
        Series series;
        Trend ofLayers;
        bool isOfSteps = false;
        std::optional<MemoryTrend> memory;

        const RunView &runAt(qint64 batch) const;
    };

    // Some layers of one run, which stand for the same layers in each series.
    struct Part
    {
        RunView run;
        QList<int> layers;
    };

    QList<Series> series;
    QList<Line> lines; // For the series that have the part.
    std::optional<double> budgetS;
    std::optional<Part> part; // Only its time counts, not the whole run's.
};

ScalingResult scalingOf(const RunViews &runs, std::optional<double> budgetS = {},
                        const std::optional<ScalingResult::Part> &part = {},
                        const std::stop_token &stop = {});

} // namespace Layerscope
