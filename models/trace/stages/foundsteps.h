#pragma once

#include "stepmarks.h"

namespace Layerscope {

// The steps that show in what repeats. None where a period may as well be a block of the network.
StepMarks foundMarks(const Timeline &timeline, const Calls &calls);
// That many steps: by what repeats, or else with as many calls in each.
StepMarks cutMarks(const Timeline &timeline, const Calls &calls, size_t steps);

} // namespace Layerscope
