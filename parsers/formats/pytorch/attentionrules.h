#pragma once

#include "arguments.h"
#include "workload.h"

namespace Layerscope::PyTorch {

// For PyTorch's own attention operators and FlashAttention's. A backward one gives the workload of
// its forward pass.
std::optional<Workload> attentionOf(const QString &name, const Arguments &call);

} // namespace Layerscope::PyTorch
