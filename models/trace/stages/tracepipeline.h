#pragma once

#include "stepchoice.h"

namespace Layerscope {

struct TraceOptions
{
    StepSettings steps;
    bool keepsEvents = true; // Else the run keeps only what is worked out from them.
    std::function<void()> checkCancelled = [] {};
};

// Links, nests, finds the steps, makes the layers and sums up.
Run analyseTrace(TraceBuilder builder, const TraceOptions &options = {});

} // namespace Layerscope
