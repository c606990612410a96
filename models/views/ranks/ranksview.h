#pragma once

#include "view.h"

namespace Layerscope {

// Which rank holds the others up?
View ranksView();

} // namespace Layerscope
