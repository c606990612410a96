#pragma once

#include "view.h"

namespace Layerscope {

// What ran when, on the host and on the GPU?
View timelineView();

} // namespace Layerscope
