#pragma once

#include "collectives.h"
#include "kerneltotals.h"
#include "modelblock.h"
#include "steps.h"
#include "timeline.h"

namespace Layerscope {

// What is worked out from a timeline when it is read. It is small, and is kept where the events
// are not.
struct TimelineSummary
{
    // Over the whole recording.
    struct Gpu
    {
        QString name;
        TimeSpan span;
        Split split;
    };

    TimeSpan span;
    std::vector<Gpu> gpus;
    std::optional<Split> wholeSplit; // Of all GPUs together: idle is when none works.
    std::vector<Step> steps;
    StepSource stepSource = StepSource::Marked;
    qint64 recordedSteps = 0; // With those that hold no work.
    std::vector<MeanStep> means;
    StepKind leadingKind = StepKind::Plain; // The run's layers and step time are of this kind.
    QString engine; // That marked the steps, if it serves a language model.
    std::optional<ModelBlock> block; // Only of a trace that generates text.
    Stalls stalls; // Within the steps of leadingStep(), if there is one.
    std::vector<KernelTotal> kernels;
    std::vector<Collective> collectives;
    qint64 clockBaseNs = 0; // Added to its times, it gives those of the machine's clock.
    bool hasLaunches = false;
    bool hasOnlyKernels = false; // It is from a table of them, and not from events.
    bool usesGraphs = false;
    bool tracesPython = false; // That slows the host.

    // Adds its steps and kernels to those of its file.
    void countIn(Recorded &recorded) const;
    // Null if there is none.
    const MeanStep *meanOf(StepKind kind) const
    {
        const auto found = std::ranges::find(means, kind, &MeanStep::kind);
        return found == means.end() ? nullptr : &*found;
    }
    const MeanStep *leadingStep() const { return meanOf(leadingKind); }
    // Those that leadingStep() is the mean of, in order.
    std::vector<Step> countedSteps() const;
};

// The summary itself if a step counts, and else one that has the whole recording for its only step.
std::shared_ptr<const TimelineSummary> withAStep(std::shared_ptr<const TimelineSummary> summary);

} // namespace Layerscope
