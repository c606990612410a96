#pragma once

#include "graphcoloring.h"

namespace Layerscope {

// Lays each open module out by itself, and then as one node of the module around it.
GraphScene sceneOf(const FoldedGraph &graph, const GraphColoring &coloring,
                   const std::stop_token &stop);

} // namespace Layerscope
