#pragma once

#include "node.h"

namespace Layerscope::Onnx {

// Shape inference, one node at a time. Run on a whole graph, the library's would apply old rules to
// newer operators without complaint, and it crashes on some invalid nodes.
class Inference
{
public:
    enum class Outcome {
        Inferred,
        UnknownInput, // Not this node's fault.
        NoRule, // For this operator as the model uses it.
    };

    explicit Inference(const onnx::ModelProto &model);

    bool hasOpset() const { return m_opsets.contains(QString()); }
    // Fills in the types of the node's outputs, as far as they can be trusted.
    Outcome infer(const Node &node, QList<Value> &outputs) const;

private:
    static Outcome inferByLibrary(const Node &node, int opset, QList<Value> &outputs);

    QHash<QString, int> m_opsets;
};

} // namespace Layerscope::Onnx
