#pragma once

#include "profile.h"

namespace Layerscope {

// Convolutions, matrix products and attention: what published FLOP counts usually cover.
bool isMatrixWork(Operator op);

// Whether an operator is known to do no matrix work, in any framework's spelling: "aten::relu_",
// "ReduceMean", "AVERAGE_POOL_2D".
bool isKnownToBeCheap(const QString &type);

// A layer is costly until it is known to be cheap.
bool mayBeCostly(const Layer &layer);

} // namespace Layerscope
