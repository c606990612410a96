#pragma once

#include "view.h"

namespace Layerscope {

// What should be fixed first, where, and what does that gain?
View overviewView();

} // namespace Layerscope
