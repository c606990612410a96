#pragma once

#include "calls.h"
#include "steps.h"
#include "tracedraft.h"

namespace Layerscope {

// What the user has set. Asking offers the setting, so each is asked only where it applies.
struct StepSettings
{
    // The name of the ranges that are steps, or "none".
    std::function<QString()> range = [] { return QString(); };
    std::function<int()> iterations = [] { return 0; };
    // One of these keys of kinds, or nothing.
    std::function<QString(const QStringList &)> kind = [](const QStringList &) {
        return QString();
    };
};

struct StepChoice
{
    std::vector<Step> steps;
    StepSource source = StepSource::Marked;
    qint64 recordedSteps = 0;
    StepKind kind = StepKind::Plain; // Of the steps that the layers are the mean of.
    int iterations = 1; // That the layers' times are divided by.
    int samples = 1; // How many measurements they are the mean of.
    QString rangeName; // Without its numbers, if ranges were taken for steps by their name.
    QString engine;
    std::vector<size_t> marks; // The position of each step's.
    std::vector<size_t> counted; // The steps that the layers are the mean of.
    bool areEvenCuts = false;

    // By a call's `step`, once that counts.
    StepLoad loadOf(qint32 step) const
    {
        return size_t(step) < counted.size() ? steps[counted[step]].load : StepLoad();
    }
};

// The Steps stage. It finds the steps, judges them, and gives each call the position of its mark.
// The run's notes and caveat say what was left out.
StepChoice chooseSteps(TraceDraft &draft, Calls &calls, const StepSettings &settings, Run &run);
// Takes the steps of that kind for the layers. Each call's `step` becomes its number among those.
StepChoice countSteps(StepChoice choice, StepKind kind, Calls &calls, QStringList &notes);

// For a file that is not cut into steps. `iterations` is the setting, or 0.
QString wholeRecordingNote(int iterations);

} // namespace Layerscope
