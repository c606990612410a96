#pragma once

#include "node.h"

namespace Layerscope::Onnx {

// The version of the operators that twins are.
constexpr int twinOpset = 13;

// An operator that the system's library does not know, or not in its latest form, often has the
// shapes and the cost of one that it knows. Such a twin takes some of the node's inputs.
class Twin
{
public:
    // Null if the node has none.
    static std::unique_ptr<Twin> of(const Node &node);

    const Node &node() const { return m_node; }
    // The type of the elements of the first output; 0 if it is the twin's.
    int outputType() const { return m_outputType; }

private:
    onnx::NodeProto m_proto;
    Node m_node{m_proto};
    int m_outputType = 0;
};

} // namespace Layerscope::Onnx
