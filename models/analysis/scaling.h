#pragma once

#include "runview.h"

namespace Layerscope {

// Runs of one network that differ only in batch, smallest batch first.
struct Series
{
    QString label;
    RunViews runs;

    // The one whose colour and marker stand for the series.
    const RunView &leadingRun() const
    {
        return *std::ranges::min_element(
            runs, {}, [](const RunView &run) { return std::pair(!run.color, run.style); });
    }
};

// Only series of at least two batch sizes.
QList<Series> findSeries(const RunViews &runs);

struct ScalingPoint
{
    qint64 batch = 0;
    double timeS = 0;
    LayerSet layers; // Empty layers stand for the whole run.
    double batchesInFlight = 1;

    std::optional<double> samplesPerSecond() const
    {
        return timeS > 0 ? std::optional(batchesInFlight * batch / timeS) : std::nullopt;
    }
    double secondsPerSample() const { return timeS / batch; }
};
using Curve = QList<ScalingPoint>;

Curve wholeRunCurve(const Series &series);
// Empty unless every run has a step time, and some have layers that may add up to less.
Curve stepCurve(const Series &series);
// For the layers that correspond to `layers` of `from`, which may be any run. A batch at which
// none of them has a time has no point.
Curve layersCurve(const Series &series, const RunView &from, const QList<int> &layers);

struct NamedCurve
{
    QString name;
    Curve curve;
};
// One per layer type, costliest first. Types beyond `most` are pooled into a last curve.
QList<NamedCurve> curvesByType(const Series &series, qsizetype most);

// The least-squares line of time against batch.
struct Fit
{
    double fixedS = 0;
    double perSampleS = 0;

    double timeAt(double batch) const { return fixedS + perSampleS * batch; }
};
std::optional<Fit> fitLine(const Curve &curve);

// The peak of allocated memory against batch.
struct MemoryTrend
{
    double fixedBytes = 0;
    double perSampleBytes = 0;
    std::optional<double> capacityBytes;

    // By the least-squares line, so an estimate. Nothing without a capacity, or if no batch fits.
    std::optional<qint64> largestBatch() const;
};
// Nothing unless every run has a peak. Without a capacity it takes that of the runs' device.
std::optional<MemoryTrend> memoryTrend(const Series &series, std::optional<double> capacityBytes);

bool isWithin(const ScalingPoint &point, double budgetS);
// The measured point with the highest throughput, among those within the budget if there is one.
std::optional<ScalingPoint> bestPoint(const Curve &curve, std::optional<double> budgetS);

// The largest batch that the fit puts within the budget. It stays within the measured batches, and
// below any that was measured over the budget. Nothing where larger batches gain no throughput.
std::optional<qint64> bestFittedBatch(const Curve &curve, const Fit &fit, double budgetS);

// A layer whose time grows faster than the batch, at the step where that costs most.
struct SuperlinearStep
{
    RunView run; // At the larger batch.
    int layer = 0;
    qint64 fromBatch = 0;
    qint64 toBatch = 0;
    double fromS = 0;
    double toS = 0;

    double excessS() const { return toS - fromS * toBatch / fromBatch; }
};
// Costliest first.
QList<SuperlinearStep> superlinearSteps(const Series &series);

} // namespace Layerscope
