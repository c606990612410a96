#pragma once

#include "view.h"

namespace Layerscope {

// Which of the user's functions launch the GPU's work, and which keep it waiting?
View sourceView();

} // namespace Layerscope
