#pragma once

#include "replaygraph.h"

namespace Layerscope {

// Adds one rank's nodes and links, and fills in its entry in `ranks`.
void linkRank(ReplayGraph &graph, int position);

} // namespace Layerscope
