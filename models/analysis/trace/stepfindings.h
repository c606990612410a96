#pragma once

#include "findings.h"

namespace Layerscope {

// "input-bound" and "host-bound". Each leads to the longest gap of its kind.
Findings stepFindings(const RunView &run);

} // namespace Layerscope
