#pragma once

#include "profile.h"

namespace Layerscope {

// For each row, the nodes that it ran, in the model's order. docs/formats.md gives the rules.
std::vector<QList<int>> matchNodes(const std::vector<Layer> &rows, const std::vector<Layer> &nodes);

// A convolution or a matrix product, even if its shapes are not known.
bool isMatrixLayer(const Layer &layer);

} // namespace Layerscope
