#pragma once

#include "stepchoice.h"

namespace Layerscope {

// The Layers stage. It folds the calls of the counted steps into the run's layers, and gives each
// event its layer. The nth call of an operator in a module is the same layer in every step; GPU
// work without an operator gets a layer for each name.
void makeLayers(TraceDraft &draft, Calls calls, const StepChoice &steps, Run &run);

} // namespace Layerscope
