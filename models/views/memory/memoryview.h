#pragma once

#include "view.h"

namespace Layerscope {

// What fills the memory?
View memoryView();

} // namespace Layerscope
