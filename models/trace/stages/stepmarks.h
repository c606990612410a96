#pragma once

#include "calls.h"
#include "steps.h"

namespace Layerscope {

struct StepMark
{
    QString name;
    TimeSpan span;
    qint64 untilNs = 0; // What is launched up to then is its own.
    size_t lane = 0;
    StepKind kind = StepKind::Plain;
    Step::Mark mark = Step::Mark::None; // What is known before it is measured.
    StepLoad load;
};

struct StepMarks
{
    std::vector<StepMark> all; // By start.
    StepSource source = StepSource::Marked;
    bool areBlockingCalls = false;
    bool areOnDevice = false; // They are around their work there, and not around its launches.
    bool areEvenCuts = false; // Of a recording in which nothing repeats.
    QString engine; // That marked them, if it serves a language model.
    QString rangeName; // Without its numbers, if ranges were taken for steps by their name.

    // The position of the mark that owns that time. Calls on several threads may overlap, and then
    // the thread's own goes first.
    std::optional<size_t> at(qint64 timeNs, size_t lane) const;

    mutable size_t lastNext = 0; // Most questions are about the same mark as the last.
};

// The ranges that the profiler or the runtime itself marks as steps.
StepMarks statedMarks(const Timeline &timeline);
// The iterations of a serving engine.
StepMarks iterationMarks(const Timeline &timeline, const Calls &calls);
// The ranges of that name. Without a name, ranges that are named as steps are.
StepMarks namedMarks(const Timeline &timeline, const Calls &calls, const QString &name);
// A host that only hands its work over leaves some of it to run after the mark. So each mark gets
// what follows it until the next.
void extendToNextMarks(StepMarks &marks, const Calls &calls);

} // namespace Layerscope
