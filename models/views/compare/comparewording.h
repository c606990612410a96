#pragma once

#include "comparison.h"

namespace Layerscope {

// "21 workloads", or layers if it is by name.
QString describeShared(const Comparison &comparison);
// Empty if no run narrows it.
QString limitingRunNotice(const Comparison &comparison);
// The comparison's answer in one sentence.
QString describeComparison(const Comparison &comparison);

} // namespace Layerscope
