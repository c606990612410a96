#pragma once

#include "workload.h"

namespace Layerscope {

// Frameworks give the simple operators much the same names. These take any of those spellings:
// "Relu", "aten::relu_", "BatchNorm2d", "batch_norm_".

// The workload of an element-wise, normalising or copying operator; nothing for any other type.
// `fullInputs` counts the inputs that are as large as the output.
std::optional<Workload> simpleWorkload(const QString &type, const Shape &output,
                                       qint64 fullInputs = 1);
std::optional<Workload> simpleWorkload(const QString &type, const QList<Tensor> &inputs,
                                       const Tensor &output);
// Whether the output has the shape that its inputs broadcast to.
bool keepsShape(const QString &type);
Shape broadcastShape(const QList<Tensor> &inputs);

// Gives a workload its data types, if there is one.
std::optional<Workload> typed(std::optional<Workload> workload, const QString &input,
                              const QString &output = {}, const QString &weights = {});

} // namespace Layerscope
