#pragma once

#include "calls.h"

namespace Layerscope {

// Adds the calls of every thread, and their scopes.
void walkThreads(Timeline &timeline, Calls &calls);

} // namespace Layerscope
