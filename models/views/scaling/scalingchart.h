#pragma once

#include "chartspec.h"
#include "scalingmodel.h"

namespace Layerscope {

enum class ScalingMetric { Latency, Throughput, TimePerSample, ThroughputAgainstLatency, Memory };
enum class ScalingAxes { Automatic, LogarithmicX, Linear, Logarithmic };

// A line per series, with its fit, its best batch and the budget.
ChartSpec scalingChart(const ScalingModel &model, ScalingMetric metric,
                       ScalingAxes axes = ScalingAxes::Automatic);
// One series, stacked by layer type: that of `preferred`, else the first. The metric must be a
// time, since throughputs do not add up. Its axis stays linear, so that the areas are true.
ChartSpec stackedScalingChart(const ScalingModel &model, ScalingMetric metric, RunId preferred,
                              ScalingAxes axes = ScalingAxes::Automatic);

} // namespace Layerscope
