#pragma once

#include "chartspec.h"

namespace Layerscope {

// Says what the whiskers of these runs' points mean, if the chart has any.
void addSpreadLegend(ChartSpec &spec, const RunViews &runs);

} // namespace Layerscope
