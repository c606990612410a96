#pragma once

#include "diff.h"

namespace Layerscope {

struct Verdict
{
    enum class Outcome { Passes, Regressed, CannotJudge };

    Outcome outcome = Outcome::Passes;
    QString reason; // Empty if it passes.
    bool isOverLimit = true; // Whether the reason of a regression is a growth.
};

// What must not grow. Both is the sum of layers, and the step where both runs have one.
enum class Gate { Both, Layers, Step, Memory };

// It passes only on evidence: what is missing is never a gain. A rank stands for its job, whose
// other ranks must be among `openRuns`, and whole.
Verdict judge(const Diff &diff, double allowedGrowth, Gate gate = Gate::Both,
              const RunViews &openRuns = {});
// The same for the peak of their memory.
Verdict judgeMemory(const RunView &oldRun, const RunView &newRun, double allowedGrowth,
                    const RunViews &openRuns = {});

} // namespace Layerscope
