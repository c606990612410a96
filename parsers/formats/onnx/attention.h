#pragma once

#include "node.h"

namespace Layerscope::Onnx {

// A node of ONNX's Attention or one of ONNX Runtime's attention operators. Shapes are [batch,
// heads, length, depth], and those of the keys and values include the cache.
struct AttentionNode
{
    // Nothing for another operator, or if the shapes are not known.
    static std::optional<AttentionNode> of(const Node &node);

    std::optional<Workload> workload() const;

    Shape query;
    Shape key;
    Shape value;
    bool isCausal = false;
    std::optional<Workload>
        projection; // Where the operator also makes the queries, keys and values.
    QList<Shape> outputs;
};

} // namespace Layerscope::Onnx
