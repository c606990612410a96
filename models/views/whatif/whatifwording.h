#pragma once

#include "tablemodel.h"
#include "whatif.h"

namespace Layerscope {

Caption whatIfCaption(const WhatIf &result);

} // namespace Layerscope
