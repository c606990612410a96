#pragma once

#include "view.h"

namespace Layerscope {

// Which kernels take the GPU's time?
View kernelsView();

} // namespace Layerscope
