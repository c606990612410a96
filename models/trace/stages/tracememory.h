#pragma once

#include "steps.h"
#include "tracedraft.h"

namespace Layerscope {

// Gives the run the memory of each device, and its layers what they allocated and kept.
void summariseMemory(const TraceDraft &draft, const std::vector<Step> &steps, int iterations,
                     Run &run);

} // namespace Layerscope
