#pragma once

#include "tablemodel.h"
#include "whatif.h"

namespace Layerscope {

Caption whatIfCaption(const WhatIf &result);
// There must be a recorded step.
QString describeRecordedPath(const WhatIf &result);

} // namespace Layerscope
