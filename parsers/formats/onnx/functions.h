#pragma once

#include "node.h"

#include <map>

namespace Layerscope::Onnx {

// A model's local functions, which stand for their bodies wherever they are called.
class Functions
{
public:
    explicit Functions(const onnx::ModelProto &model);

    // The body's nodes, with the call's inputs, outputs and attributes in them. Their other values
    // get names that no other call uses. Nothing if the node calls no function.
    std::optional<std::vector<onnx::NodeProto>> expand(const onnx::NodeProto &call);

private:
    using Key = std::tuple<std::string, std::string, QByteArrayList>; // Domain, name and overload.

    std::map<Key, const onnx::FunctionProto *> m_functions;
    qint64 m_calls = 0;
};

} // namespace Layerscope::Onnx
