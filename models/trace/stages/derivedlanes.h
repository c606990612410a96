#pragma once

#include "gpuactivity.h"
#include "tracedraft.h"

namespace Layerscope {

// Adds a counter for each device's memory, and gives every counter's samples their lengths.
void completeCounters(TraceDraft &draft);
void addIdleLane(Timeline &timeline, const GpuActivity &activity, const QString &gpu);

} // namespace Layerscope
