#pragma once

#include "modelblock.h"
#include "stepchoice.h"

namespace Layerscope {

// The Summary stage. It gives the run its TimelineSummary, its step time and its memory. With
// `addsLanes`, the timeline gets lanes for memory and for idle time.
void summarise(TraceDraft &draft, StepChoice steps, std::optional<ModelBlock> block, bool addsLanes,
               Run &run);

} // namespace Layerscope
