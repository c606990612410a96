#pragma once

#include "testing.h"

#include <onnx/defs/parser.h>

namespace Layerscope::Testing {

// From ONNX's own text syntax.
inline onnx::ModelProto parsed(int opset, const QString &graph)
{
    onnx::ModelProto model;
    const QByteArray text =
        QString("<ir_version: 8, opset_import: [\"\" : %1]> g %2").arg(opset).arg(graph).toUtf8();
    if (const auto status = onnx::OnnxParser::Parse(model, text.constData()); !status.IsOK())
        qFatal("%s", status.ErrorMessage().c_str());
    model.mutable_graph()->clear_output();
    return model;
}

inline onnx::TensorProto *addWeights(onnx::ModelProto &model, const std::string &name,
                                     const Shape &shape)
{
    onnx::TensorProto *tensor = model.mutable_graph()->add_initializer();
    tensor->set_name(name);
    tensor->set_data_type(onnx::TensorProto::FLOAT);
    tensor->mutable_dims()->Add(shape.begin(), shape.end());
    return tensor;
}

inline LoadResult loadModel(const onnx::ModelProto &model, const LoadOptions &options = {})
{
    return loadText(QByteArray::fromStdString(model.SerializeAsString()), options);
}

} // namespace Layerscope::Testing
