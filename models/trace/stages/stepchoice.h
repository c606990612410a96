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
};

// The Steps stage. It finds the steps, judges which of them count, and gives each call its step.
// The run's notes and caveat say what was left out.
StepChoice chooseSteps(TraceDraft &draft, Calls &calls, const StepSettings &settings, Run &run);

// For a file that is not cut into steps. `iterations` is the setting, or 0.
QString wholeRecordingNote(int iterations);

} // namespace Layerscope
