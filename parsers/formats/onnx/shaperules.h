#pragma once

#include "node.h"

namespace Layerscope::Onnx {

// The shapes of the outputs of operators that changed after opset 17, or that only ONNX Runtime
// has. Nothing where the library's rule holds; an empty list where the shapes cannot be known.
std::optional<QList<Shape>> ownShapes(const Node &node, int opset);

} // namespace Layerscope::Onnx
