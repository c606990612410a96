#pragma once

#include "chartspec.h"
#include "serving.h"

namespace Layerscope {

enum class ServingChart { Costs, Tokens, Cache, Block };

// Empty if the trace lacks what that chart shows.
ChartSpec servingChart(ServingChart chart, const Serving &serving, const RunView &run,
                       const Caption &caption);

} // namespace Layerscope
