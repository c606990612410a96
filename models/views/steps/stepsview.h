#pragma once

#include "view.h"

namespace Layerscope {

// Is the GPU busy, and if not, what is it waiting for?
View stepsView();

} // namespace Layerscope
