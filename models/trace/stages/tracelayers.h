#pragma once

#include "graphlayers.h"

namespace Layerscope {

// The Layers stage. It folds the calls of the counted steps into the run's layers, and gives each
// event its layer. The nth call of an operator in a module is the same layer in every step; GPU
// work without an operator gets a layer for each name.
void makeLayers(TraceDraft &draft, const Calls &calls, const StepChoice &steps,
                const GraphLayers &ofGraphs, bool isLeading, Run &run);
// A layer without times for each of those operators, as if they were one step. Each call's events
// get its position.
std::vector<Layer> describeCalls(TraceDraft &draft, const Calls &calls,
                                 std::span<const Call *const> operators);

} // namespace Layerscope
