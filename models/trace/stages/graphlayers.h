#pragma once

#include "launchrecord.h"
#include "stepchoice.h"

namespace Layerscope {

// The layers of the work that graphs replay, which has no operators of its own.
struct GraphLayers
{
    std::vector<Layer> layers; // Without times.
    std::vector<qint32> ofWork; // By position in Calls::work; -1 for none. Empty if all are.
    QStringList notes; // Which evidence gave them.
};

// For the calls of the counted steps, by the best evidence for each kernel: its own label or node,
// then the sources in their order, then repetition. It marks the sources that it used, and tells
// their kernels' labels which operator launched them.
GraphLayers joinGraphs(Timeline &timeline, Calls &calls, const StepChoice &steps,
                       std::vector<LaunchSource> &sources);

// Of one step, in the order in which they ran.
std::vector<TimelineEvent *> kernelsOfStep(const Timeline &timeline, const Calls &calls,
                                           std::span<const Call *const> step);
// The calls of each counted step.
std::vector<std::vector<const Call *>> callsBySteps(const Calls &calls);

} // namespace Layerscope
