#pragma once

#include "tablemodel.h"
#include "whatif.h"

namespace Layerscope {

Caption whatIfCaption(const WhatIf &result);
// With the three digits that a prediction can claim at most.
QString formatPredicted(double timeS);

} // namespace Layerscope
