#pragma once

#include "steptiming.h"

namespace Layerscope {

// Marks as incomplete the steps that are empty, unfinished, cut off, or lack kernels. The run's
// notes and caveat say so.
void markIncomplete(StepMarks &marks, const std::vector<MarkContents> &contents,
                    const Timeline &timeline, const Calls &calls, bool isCutOff, Run &run);

} // namespace Layerscope
