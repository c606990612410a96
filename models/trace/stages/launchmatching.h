#pragma once

#include "launchrecord.h"
#include "modelblock.h"

namespace Layerscope {

// Each gives the layer in the record for each of the kernels, or -1. Nothing if they do not fit.
using MatchedLayers = std::optional<std::vector<int>>;

// For one replay of a graph, with its kernels in the order of their nodes.
MatchedLayers matchCapture(const Timeline &timeline, KernelSequence kernels,
                           const std::vector<LaunchRecord::Launch> &launches,
                           const LaunchRecord &record);
// The nth kernel of a name is the nth launch of that name, if both have it equally often. That much
// of the kernels must be matched.
MatchedLayers matchByName(const Timeline &timeline, KernelSequence kernels,
                          const std::vector<LaunchRecord::Launch> &launches, double leastShare);

} // namespace Layerscope
