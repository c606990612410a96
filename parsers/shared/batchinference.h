#pragma once

#include "profile.h"

namespace Layerscope {

// The batch of a run whose file does not state it. `activation` is the shape of the first tensor
// that goes through the network: [batch, ...], [length, batch, ...], or [batch × length, features].
// Nothing where the layers do not say which.
std::optional<qint64> inferBatch(const std::vector<Layer> &layers, const Shape &activation);

// Token ids as the activation that their embedding gives.
Shape asActivation(const Tensor &tensor);

} // namespace Layerscope
