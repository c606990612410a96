#pragma once

#include "findings.h"
#include "replay.h"

namespace Layerscope {

// What turns a finding into a fix: the place, and the change that a replay can try.
struct Fix
{
    QString key;
    QString title; // What to do, in a few words.
    QString place; // In the user's program. Empty if the trace cannot tell.
    Change change; // A rule gives the picks of its own rank alone.

    QStringList hides; // The keys of fixes whose cost this one may merely hide behind GPU work.

    // The replay adds these.
    QStringList after; // The keys of the fixes that must come first. Its figures include those.
    StepPrediction prediction;
    double gainS = 0;
    std::optional<double> unprofiledGainS; // Where the profiler's overhead matters.

    bool mayBeOverhead() const { return unprofiledGainS && 2 * *unprofiledGainS < gainS; }
};

} // namespace Layerscope
