#pragma once

#include "profile.h"

namespace Layerscope {

// Equal for workloads that could use the same weights, and empty for those that have none.
Shape weightSizes(const Geometry &geometry);

// For a file that does not name its weights: marks each layer that could be using an earlier one's.
void markRepeatedWeights(Run &run);

} // namespace Layerscope
