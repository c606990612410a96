#pragma once

#include "calls.h"
#include "parsecontext.h"
#include "steps.h"

namespace Layerscope::PyTorch {

// The steps of one process, and those among them that its layers are the mean of.
struct StepChoice
{
    std::vector<StepMark> marks;
    std::vector<TimeSpan> chosen; // In order. Without any, the whole recording counts.
    StepKind kind = StepKind::Plain; // Of the chosen ones.
    int iterations = 1; // That times are divided by.
    const Trace::Event *firstMark = nullptr;
};

// The run's notes and caveat say what was left out.
StepChoice chooseSteps(const Trace::Recording &recording, const Process &process,
                       ParseContext &context, Run &run);

// The position of the step around that time; -1 between and around the steps.
int stepAt(const std::vector<TimeSpan> &steps, qint64 timeNs);

} // namespace Layerscope::PyTorch
