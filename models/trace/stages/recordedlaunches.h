#pragma once

#include "launchrecord.h"
#include "stepchoice.h"

namespace Layerscope {

// These use the events' `layer` on the way, so they come before the Layers stage.

// Null if the trace captures no graph.
std::shared_ptr<const LaunchRecord> capturedLaunches(TraceDraft &draft, const Calls &calls);
// Those of the last step that counts. Null if it launched nothing.
std::shared_ptr<const LaunchRecord> eagerLaunches(TraceDraft &draft, const Calls &calls,
                                                  const StepChoice &steps);

// Some profilers report a graph's copies and fills as kernels.
bool isCopyInGraph(const EventLabel &label);

} // namespace Layerscope
