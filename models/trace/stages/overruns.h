#pragma once

#include "timeline.h"

namespace Layerscope {

// A stream runs one launch after another, so a kernel cannot outlast several that were launched
// after it. Such a kernel gets the usual time of its other calls. Returns whether there was any.
bool shortenOverruns(Timeline &timeline, QStringList &notes);

} // namespace Layerscope
