#pragma once

#include "callwork.h"
#include "memoryevents.h"

namespace Layerscope::PyTorch {

// The events of one process.
struct ProcessTrace
{
    QString id;
    TraceBuilder trace;
    std::vector<CallWork::Source> sources; // By label.
    bool hasGpuWork = false;
    bool hasGpuRanges = false; // Its operators' own durations are GPU time.
};

struct Translation
{
    Metadata metadata;
    std::vector<ProcessTrace> processes;
};

Translation translate(Input &input);

} // namespace Layerscope::PyTorch
