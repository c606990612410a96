#include "scalingchart.h"

#include "benchmarks.h"
#include "colors.h"
#include "spreadlegend.h"
#include "tr.h"

#include <cmath>

namespace Layerscope {
namespace {

ChartPoint placeOf(ScalingMetric metric, double batch, double timeS, double batchesInFlight = 1)
{
    const double throughput = timeS > 0 ? batchesInFlight * batch / timeS : qQNaN();
    switch (metric) {
    case ScalingMetric::Throughput: return {batch, throughput};
    case ScalingMetric::TimePerSample: return {batch, timeS / batch};
    case ScalingMetric::ThroughputAgainstLatency: return {timeS, throughput};
    case ScalingMetric::Latency:
    case ScalingMetric::Memory: break;
    }
    return {batch, timeS};
}

ChartSpec emptyChart(const Caption &caption, ScalingMetric metric, ScalingAxes axes,
                     bool countsTokens = false)
{
    const ChartAxis batch{countsTokens ? Tr::tr("Batch size in tokens") : Tr::tr("Batch size"),
                          Unit::Count};
    const ChartAxis latency{Tr::tr("Latency"), Unit::Seconds};
    const ChartAxis throughput{
        countsTokens ? Tr::tr("Tokens per second") : Tr::tr("Samples per second"), Unit::Number};
    const QList<ChartSpec> charts = {
        {{Tr::tr("Latency against batch size: %1")}, batch, latency},
        {{Tr::tr("Throughput against batch size: %1")}, batch, throughput},
        {{Tr::tr("Time per sample against batch size: %1")},
         batch,
         {countsTokens ? Tr::tr("Time per token") : Tr::tr("Time per sample"), Unit::Seconds}},
        {{Tr::tr("Throughput against latency, by batch size: %1")}, latency, throughput},
        {{Tr::tr("Peak memory against batch size: %1")},
         batch,
         {Tr::tr("Allocated at the peak"), Unit::Bytes}},
    };
    ChartSpec spec = charts[qsizetype(metric)];
    const QString title = std::exchange(spec.caption, caption).title;
    if (!caption.title.isEmpty())
        spec.caption.title = title.arg(caption.title);
    // Latency and memory grow along a straight line, which a logarithmic axis would bend.
    if (axes == ScalingAxes::Automatic
        && (metric == ScalingMetric::Latency || metric == ScalingMetric::Memory))
        axes = ScalingAxes::Linear;
    if (axes != ScalingAxes::Linear)
        spec.x.scale = spec.x.unit == Unit::Count ? ChartAxis::Log2 : ChartAxis::Log10;
    if (axes == ScalingAxes::Logarithmic)
        spec.y.scale = ChartAxis::Log10;
    return spec;
}

QString describePoint(const QString &name, const ScalingPoint &point)
{
    return Tr::tr("%1\nBatch %2: %3\n%4 per sample")
        .arg(name, formatCount(point.batch), formatTime(point.timeS),
             formatTime(point.secondsPerSample()));
}

// A straight line is a curve on most of these axes.
QList<ChartPoint> sampled(ScalingMetric metric, double first, double last, const Fit &fit)
{
    constexpr int steps = 64;
    QList<ChartPoint> points;
    for (int step = 0; step <= steps; ++step) {
        const double batch = first * std::pow(last / first, double(step) / steps);
        if (const double timeS = fit.timeAt(batch); timeS > 0)
            points += placeOf(metric, batch, timeS);
    }
    return points;
}

// Against batch, it is the line on which every batch would take the whole budget.
void addBudget(ChartSpec &spec, const ScalingModel &model, ScalingMetric metric)
{
    const auto budgetS = model.result().budgetS;
    if (!budgetS || spec.isEmpty())
        return;
    const auto &lines = model.result().lines;
    const auto overlaps = [](const ScalingModel::Line &line) {
        return line.curve.first().batchesInFlight > 1;
    };
    if (metric == ScalingMetric::Throughput && std::ranges::any_of(lines, overlaps))
        return; // Their throughput does not follow from the latency.
    const Curve &curve = lines.first().curve;
    spec.series +=
        ChartSeries{Tr::tr("Budget, %1").arg(formatRoundQuantity(*budgetS, Unit::Seconds)),
                    ChartSeries::Limit,
                    {},
                    sampled(metric, 1e-3, 1e7, {*budgetS, 0})};
    // It is brought into view, unless that would squeeze the measurements.
    const bool isNear = *budgetS < 2 * curve.last().timeS && *budgetS > curve.first().timeS / 2;
    if (isNear
        && (metric == ScalingMetric::Latency
            || metric == ScalingMetric::ThroughputAgainstLatency)) {
        const ChartPoint first = placeOf(metric, curve.first().batch, curve.first().timeS);
        spec.inView += metric == ScalingMetric::Latency ? QPointF(first.x, *budgetS)
                                                        : QPointF(*budgetS, first.y);
    }
}

ChartSeries measuredLine(const ScalingModel::Line &line, int firstRow, ScalingMetric metric,
                         const ScalingResult &result)
{
    const auto budgetS = result.budgetS;
    const bool hasSpread = !result.part && metric != ScalingMetric::ThroughputAgainstLatency;
    const RunView &run = line.series.leadingRun();
    ChartSeries series{{}, ChartSeries::Line, runColor(run), {}, run.style};
    for (const ScalingPoint &measured : line.curve) {
        const auto placeAt = [&](double timeS) {
            return placeOf(metric, measured.batch, timeS, measured.batchesInFlight);
        };
        ChartPoint point = placeAt(measured.timeS);
        point.toolTip = describePoint(line.series.label, measured);
        if (const auto rate = measured.samplesPerSecond())
            point.toolTip += '\n' + formatThroughput(run, *rate);
        if (const auto spread = measuredSpread(line.runAt(measured.batch)); spread && hasSpread) {
            const ChartPoint low = placeAt(spread->lowS);
            const ChartPoint high = placeAt(spread->highS);
            point.whisker = {low.x, low.y, high.x, high.y};
        }
        point.layers = measured.layers;
        point.row = firstRow + int(series.points.size());
        if (metric == ScalingMetric::ThroughputAgainstLatency)
            point.label = formatCount(measured.batch);
        if (line.best && line.best->batch == measured.batch) {
            // The best batch may well be the slowest point.
            const bool needsReason = metric == ScalingMetric::Latency && !budgetS;
            point.label = (needsReason ? Tr::tr("best throughput: %1") : Tr::tr("best: %1"))
                              .arg(measured.batch);
            point.accent = ChartPoint::Accent::Best;
        } else if (budgetS && !isWithin(measured, *budgetS)) {
            point.accent = ChartPoint::Accent::SetAside;
        }
        series.points += point;
    }
    return series;
}

// Beside the steps, it shows how much of them is in no layer.
ChartSeries layersLine(const ScalingModel::Line &line, ScalingMetric metric)
{
    const RunView &run = line.series.leadingRun();
    ChartSeries series{{}, ChartSeries::Line, mixed(runColor(run), Qt::gray, 0.75), {}, run.style};
    for (const ScalingPoint &measured : line.ofLayers.curve) {
        ChartPoint &point =
            series.points.emplace_back(placeOf(metric, measured.batch, measured.timeS));
        point.toolTip = describePoint(Tr::tr("%1, sum of layers").arg(line.series.label), measured);
        point.size = 4;
    }
    return series;
}

ChartSeries fittedBest(const ScalingModel::Line &line, ScalingMetric metric)
{
    const ScalingPoint fitted{*line.bestFittedBatch, line.fit->timeAt(*line.bestFittedBatch)};
    ChartPoint point = placeOf(metric, fitted.batch, fitted.timeS);
    point.toolTip =
        Tr::tr("%1\nEstimated from the fit").arg(describePoint(line.series.label, fitted));
    point.label = Tr::tr("%1 (estimated)").arg(fitted.batch);
    point.accent = ChartPoint::Accent::Estimated;
    const RunView &run = line.series.leadingRun();
    return {{}, ChartSeries::Points, runColor(run), {point}, run.style};
}

void addMemory(ChartSpec &spec, const ScalingModel::Line &line, int firstRow)
{
    const RunView &leading = line.series.leadingRun();
    ChartSeries series{line.series.label, ChartSeries::Line, runColor(leading), {}, leading.style};
    for (const RunView &run : line.series.runs) {
        const qint64 batch = *run.conditions.batch();
        series.points += ChartPoint{
            double(batch),
            *run.run->peakBytes,
            Tr::tr("%1\nBatch %2: %3")
                .arg(line.series.label, formatCount(batch), formatBytes(*run.run->peakBytes)),
            {},
            {run.id},
            firstRow + int(series.points.size())};
    }
    spec.series += series;
    const MemoryTrend &trend = *line.memory;
    const auto largest = trend.largestBatch();
    if (!largest)
        return;
    const Fit fit{trend.fixedBytes, trend.perSampleBytes};
    const QString label = Tr::tr("%1 (estimated)").arg(formatCount(*largest));
    spec.series += {
        ChartSeries{{},
                    ChartSeries::DashedLine,
                    series.color,
                    sampled(ScalingMetric::Memory, series.points.first().x, double(*largest), fit)},
        ChartSeries{{},
                    ChartSeries::Points,
                    series.color,
                    {{.x = double(*largest),
                      .y = fit.timeAt(double(*largest)),
                      .toolTip = label,
                      .label = label,
                      .accent = ChartPoint::Accent::Estimated}},
                    leading.style},
        ChartSeries{Tr::tr("Capacity, %1").arg(formatBytes(*trend.capacityBytes)),
                    ChartSeries::Limit,
                    {},
                    sampled(ScalingMetric::Memory, 1e-3, 1e12, {*trend.capacityBytes, 0})}};
}

ChartSpec memoryScalingChart(const ScalingModel &model, ScalingAxes axes)
{
    ChartSpec spec = emptyChart(model.caption(), ScalingMetric::Memory, axes);
    spec.caption.notices = {Tr::tr("Only allocated memory counts. The allocator’s reserves and the "
                                   "GPU’s own needs come on top, so leave some room.")};
    QStringList headlines;
    int row = 0;
    for (const ScalingModel::Line &line : model.result().lines) {
        if (line.memory) {
            addMemory(spec, line, row);
            headlines += model.describeMemory(line);
        }
        row += int(line.curve.size());
    }
    spec.caption.headline = headlines.value(
        0, Tr::tr("These runs have no memory events; record them with profile_memory=True."));
    return spec;
}

} // namespace

ChartSpec scalingChart(const ScalingModel &model, ScalingMetric metric, ScalingAxes axes)
{
    if (metric == ScalingMetric::Memory)
        return memoryScalingChart(model, axes);
    ChartSpec spec = emptyChart(model.caption(), metric, axes, model.countsTokens());
    const ScalingResult &result = model.result();
    int row = 0;
    bool isAnyOver = false;
    const bool isStraight = metric == ScalingMetric::Latency && !spec.x.isLogarithmic();
    QString layersName = Tr::tr("Sum of layers"); // Once in the legend.
    for (const ScalingModel::Line &line : result.lines) {
        spec.series.emplace_back(measuredLine(line, row, metric, result)).name = model.nameOf(line);
        row += int(line.curve.size());
        isAnyOver = isAnyOver
                    || std::ranges::count(spec.series.last().points, ChartPoint::Accent::SetAside,
                                          &ChartPoint::accent)
                           > 0;
        // A line through two points says nothing that they do not, and on other axes it is bent.
        if (line.fit && line.curve.size() > 2 && isStraight)
            spec.series += ChartSeries{
                &line == &result.lines.last() ? Tr::tr("Linear fit") : QString(),
                ChartSeries::DashedLine, spec.series.last().color,
                sampled(metric, line.curve.first().batch, line.curve.last().batch, *line.fit)};
        if (line.hasBetterFit())
            spec.series += fittedBest(line, metric);
        if (line.isOfSteps)
            spec.series.emplace_back(layersLine(line, metric)).name = std::exchange(layersName, {});
    }
    RunViews runs;
    for (const ScalingModel::Line &line : result.lines)
        runs += line.series.runs;
    addSpreadLegend(spec, runs);
    addBudget(spec, model, metric);
    if (isAnyOver)
        spec.series += ChartSeries{.name = Tr::tr("Over budget"),
                                   .style = ChartSeries::Points,
                                   .marker = spec.series.first().marker,
                                   .accent = ChartPoint::Accent::SetAside};
    return spec;
}

ChartSpec stackedScalingChart(const ScalingModel &model, ScalingMetric metric, RunId preferred,
                              ScalingAxes axes)
{
    Q_ASSERT(metric == ScalingMetric::Latency || metric == ScalingMetric::TimePerSample);
    const auto &lines = model.result().lines;
    if (lines.isEmpty())
        return emptyChart(model.caption(), metric, axes);
    const auto found = std::ranges::find_if(
        lines, [=](const auto &line) { return findRun(line.series.runs, preferred) != nullptr; });
    const ScalingModel::Line &line = found == lines.end() ? lines.first() : *found;

    Caption caption = model.caption();
    caption.title = Tr::tr("%1, by layer type").arg(line.series.label);
    caption.headline = model.describe(line);
    ChartSpec spec = emptyChart(caption, metric, axes);
    spec.y.scale = ChartAxis::Linear;
    constexpr int mostTypes = 8;
    QMap<qint64, double> stackedS;
    for (const NamedCurve &type : curvesByType(line.series, mostTypes)) {
        ChartSeries area{type.name,
                         ChartSeries::Area,
                         categoryColor(int(spec.series.size())),
                         {},
                         int(spec.series.size())};
        for (const ScalingPoint &whole : line.curve) {
            const auto own = std::ranges::find(type.curve, whole.batch, &ScalingPoint::batch);
            ChartPoint point{double(whole.batch)};
            if (own != type.curve.end()) {
                stackedS[whole.batch] += own->timeS;
                point.toolTip = describePoint(type.name, *own);
                point.layers = own->layers;
            }
            point.y = placeOf(metric, whole.batch, stackedS[whole.batch]).y;
            area.points += point;
        }
        spec.series += area;
    }
    addBudget(spec, model, metric);
    return spec;
}

} // namespace Layerscope
