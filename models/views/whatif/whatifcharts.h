#pragma once

#include "chartspec.h"
#include "whatif.h"

namespace Layerscope {

// The recorded step above the predicted one: of each its critical path, the host and the streams.
ChartSpec replayChart(const WhatIf &result, const Caption &caption);
// The step against the factor of the last speedup, or else of the top of the critical path.
ChartSpec factorChart(const WhatIf &result, const Caption &caption);

} // namespace Layerscope
