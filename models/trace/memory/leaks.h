#pragma once

#include "passes.h"

namespace Layerscope::Memory {

// Fewer steps cannot tell a leak from the first step's warm-up.
constexpr qsizetype fewestStepsForLeaks = 3;

// The tick before each repetition of the program's loop. Empty if there are too few.
std::vector<Tick> findStepStarts(const Use &use, const Passes &passes);
// The owners whose live bytes grow from each of those ticks to the next, the largest first.
std::vector<Leak> findLeaks(const Use &use, const Passes &passes,
                            const std::vector<Tick> &stepStarts);

} // namespace Layerscope::Memory
