#pragma once

#include "calls.h"
#include "steps.h"

namespace Layerscope {

// Tells prefill from decode in a loop that generates text without an engine's marks. `positions`
// has the position of each step's mark, which is also the `step` of its calls.
void findGeneratePhases(const Timeline &timeline, const Calls &calls,
                        const std::vector<size_t> &positions, std::vector<Step> &steps);

} // namespace Layerscope
