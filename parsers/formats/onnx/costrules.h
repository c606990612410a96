#pragma once

#include "node.h"

namespace Layerscope::Onnx {

// The workload of a convolution, pool, matrix product, attention or recurrent layer, without its
// data types. Only a transposed convolution may need `output`.
std::optional<Workload> heavyWorkload(const Node &node, const Shape &output = {});
// Of any node, with the data types.
std::optional<Workload> workloadOf(const Node &node, const QList<Tensor> &inputs,
                                   const Tensor &output);

// The operands of ONNX Runtime's FusedMatMul, after it has transposed them.
std::pair<Shape, Shape> fusedOperands(const Node &node);

} // namespace Layerscope::Onnx
