#pragma once

#include "parserplugin.h"

namespace Layerscope::OnnxRuntime {

// Reads a session's profile: a run for each input shape, with the mean of its steady calls.
void readSession(ParseContext &context, ProfileBuilder &builder);

} // namespace Layerscope::OnnxRuntime
