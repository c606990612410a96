#pragma once

#include "columnsmodel.h"
#include "graphcoloring.h"

namespace Layerscope {

// A row for each part in view. Without a graph it has only the caption.
std::shared_ptr<ColumnsModel> graphTable(const Caption &caption, RunId run,
                                         const std::shared_ptr<const FoldedGraph> &graph,
                                         GraphMetric metric);

} // namespace Layerscope
