#pragma once

#include "view.h"

namespace Layerscope {

// What sets the length of a step, and how long would it take after a change?
View whatIfView();

} // namespace Layerscope
