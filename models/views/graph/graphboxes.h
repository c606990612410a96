#pragma once

#include "graphcoloring.h"

namespace Layerscope {

// All of an item's box but its place and its edges.
GraphBox boxOf(const FoldedGraph &graph, int index, const GraphColoring &coloring);
// The commonest first, each once.
QStringList typesIn(const FoldedGraph &graph, int item);

} // namespace Layerscope
