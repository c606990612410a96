#pragma once

#include "node.h"

#include <unordered_map>
#include <unordered_set>

namespace Layerscope::Onnx {

// Says which constants are parameters. For quantised ones that depends on how nodes use them.
class ParameterRules
{
public:
    // Before the graph's constants are asked about.
    void learn(const onnx::GraphProto &graph);
    // With the shape and type of its weights, where those are packed into bytes.
    std::optional<Tensor> parameterOf(const std::string &name, const Value &value) const;

private:
    std::unordered_set<std::string> m_zeroPoints;
    std::unordered_set<std::string> m_quantized;
    std::unordered_map<std::string, Tensor> m_packed;
};

} // namespace Layerscope::Onnx
