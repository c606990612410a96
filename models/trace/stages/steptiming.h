#pragma once

#include "stepmarks.h"

namespace Layerscope {

// What belongs to one mark.
struct MarkContents
{
    qint64 calls = 0;
    qint64 work = 0; // Pieces of GPU work.
    qint64 launches = 0; // Of kernels, as is the next.
    qint64 lostLaunches = 0;
    int synchronisations = 0;
    StepKernels kernels;
    std::optional<TimeSpan> busy; // Its GPU work, or in a trace without any its calls.
    bool waitsForLateRank = false;
};

// One for each mark. Each call's `step` becomes the position of its mark.
std::vector<MarkContents> assignCalls(const Timeline &timeline, const StepMarks &marks,
                                      Calls &calls);

// The steps of the marks at those positions, with their lengths, and marked where they are unusual.
std::vector<Step> timeSteps(const StepMarks &marks, const std::vector<MarkContents> &contents,
                            const std::vector<size_t> &positions, bool isOnGpu);

} // namespace Layerscope
