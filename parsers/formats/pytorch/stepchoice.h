#pragma once

#include "calls.h"

namespace Layerscope::PyTorch {

// The steps that were recorded whole, in order. The run's notes and caveat say what is missing.
std::vector<const Trace::Event *> wholeSteps(const Process &process, bool isCutOff, Run &run);

// The position of the step around that time; -1 between and around the steps.
int stepAt(Events steps, qint64 timeNs);

} // namespace Layerscope::PyTorch
