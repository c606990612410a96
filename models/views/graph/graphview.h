#pragma once

#include "view.h"

namespace Layerscope {

// Where in the network does the time go?
View graphView();

} // namespace Layerscope
