#pragma once

#include "profile.h"

namespace Layerscope {

// A model whose nodes a run's rows were mapped to.
struct Attachment
{
    std::shared_ptr<const Run> model; // At the run's batch.
    // For each of the run's layers, in the model's order. Several rows may share a node.
    std::vector<QList<int>> nodes;
    double share = 0; // Of the run's time, in the rows that have nodes.
};

} // namespace Layerscope
