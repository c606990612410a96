#pragma once

#include "findings.h"

namespace Layerscope {

// "odd-block": one of many equal blocks takes much longer than the others.
Findings oddBlockFindings(const RunView &run, double totalS);

} // namespace Layerscope
