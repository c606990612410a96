#pragma once

#include "arguments.h"
#include "workload.h"

namespace Layerscope::PyTorch {

// What a call of the operator computes. Positions follow PyTorch's native_functions.yaml.
std::optional<Workload> workloadOf(const QString &name, const Arguments &call);

// The shape of the activation that the operator takes, if it is one whose leading sizes hold the
// batch. Else empty.
Shape activationOf(const QString &name, const Arguments &call);

} // namespace Layerscope::PyTorch
