#pragma once

#include "chartspec.h"
#include "stacktree.h"

namespace Layerscope::Memory {

// Stacked areas over the recording, with the state's tick marked.
ChartSpec ownersChart(const State &state, const Caption &caption);
ChartSpec purposesChart(const State &state, const Caption &caption);

ChartSpec flameChart(const State &state, const StackTree &tree, const Caption &caption);
// At that tick, with the failed request above them if it is of that tick.
ChartSpec segmentsChart(const State &state, Tick tick, const Caption &caption);

} // namespace Layerscope::Memory
