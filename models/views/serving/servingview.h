#pragma once

#include "view.h"

namespace Layerscope {

// How fast does a language model prefill and decode, and why is decoding slow?
View servingView();

} // namespace Layerscope
