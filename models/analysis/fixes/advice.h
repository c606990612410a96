#pragma once

#include "fix.h"
#include "stop.h"

namespace Layerscope {

// What to fix in a trace or a job, and what that gains.
struct Advice
{
    double stepTimeS() const { return graph->ranks[position].summary->leadingStep()->timeS; }
    // "fixes 1 and 3", by their places in the list.
    QString numbersOf(const QStringList &keys) const;

    RunViews job;
    int position = 0; // Of the run that it was asked about.
    std::shared_ptr<const ReplayGraph> graph; // Null if the events cannot be read.
    QString obstacle; // Why no gain can be predicted.
    Findings fixes; // Largest gain first, but none before those that it comes after.
    QStringList combined; // The keys of the two or three that gain most together.
    std::optional<StepPrediction> together;
    std::optional<StepPrediction> unprofiled; // Nothing if the profiler's costs are not known.
};

// With the open ranks of the run's job. `measuredS` is the user's own time of a step without the
// profiler. It is worked out once for as long as someone holds it.
std::shared_ptr<const Advice> adviceFor(const RunView &run, const RunViews &openRuns,
                                        std::optional<double> measuredS,
                                        const std::stop_token &stop);

// Each that some rank's evidence suggests, with the picks of all ranks, and not yet replayed.
Findings suggestedFixes(const RunViews &job, const ReplayGraph &graph, const std::stop_token &stop);

// Why a replay of these ranks would mislead. Empty if it would not.
QString obstacleToReplay(const RunViews &job);

// With the three digits that a prediction can claim at most.
QString formatPredicted(double timeS);
// "119 ms (110 ms to 127 ms)"
QString formatPredicted(const StepPrediction &prediction);

// Whether the advice has its own word on what the finding is about.
bool isAboutAFix(const Finding &finding);
// The findings, with the advice's fixes in place of what was found without a replay.
Findings withAdvice(Findings findings, const Advice &advice);

} // namespace Layerscope
