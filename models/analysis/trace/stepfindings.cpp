#include "stepfindings.h"

#include "quantity.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

// The mean step, or else the whole recording.
struct Period
{
    Split split;
    double lengthS = 0;
    double synchronisations = 0;
    bool isStep = false;

    QString describe(double partS) const
    {
        return (isStep ? Tr::tr("%1 of each %2 step (%3)") : Tr::tr("%1 of the %2 recorded (%3)"))
            .arg(formatTime(partS), formatTime(lengthS), formatShare(partS / lengthS));
    }
};

std::optional<TimeSpan> momentOf(const TimelineSummary &trace, IdleCause cause)
{
    const Stall &stall = trace.stalls[size_t(cause)];
    return stall.timeS > 0 ? std::optional(stall.gap) : std::nullopt;
}

QString hostRemedy(const TimelineSummary &trace, const Period &period, IdleCause cause)
{
    switch (cause) {
    case IdleCause::Compiling:
        return Tr::tr("Warm up before recording, or look for shapes that force recompiling.");
    case IdleCause::Synchronising:
        return Tr::tr("Fewer synchronisations, such as .item() or blocking copies, would let the "
                      "host run ahead.");
    case IdleCause::Allocating:
        return Tr::tr("Warm up before recording, keep shapes steady, and do not empty the "
                      "allocator’s cache.");
    default: break;
    }
    // Faster launches do nothing about a few long pauses.
    const Stall &stall = trace.stalls[size_t(cause)];
    if (stall.timeS > 0.25 * period.split[cause])
        return Tr::
            tr("The longest single pause takes %1; the timeline shows what the host does there.")
                .arg(formatTime(stall.gap.seconds()));
    QString remedy = trace.usesGraphs
                         ? Tr::tr("Capturing more of the work in CUDA graphs would cut that.")
                         : Tr::tr("CUDA graphs, fused operators or a larger batch would cut that.");
    if (period.synchronisations < 3)
        return remedy;
    return Tr::tr("%1 It also synchronises %2 times a step.")
        .arg(remedy, formatCount(qRound64(period.synchronisations)));
}

} // namespace

Findings stepFindings(const RunView &run)
{
    constexpr double leastInputShare = 0.1;
    constexpr double leastHostShare = 0.2;
    const TimelineSummary *trace = run.trace();
    if (!trace || !run.profile->isComplete())
        return {};
    const MeanStep *step = trace->leadingStep();
    Period period;
    if (step) {
        period = {step->split.value_or(Split()), step->timeS, step->synchronisations, true};
        if (!step->split)
            period.split[IdleCause::DataLoading] = step->dataLoadingS;
    } else if (trace->wholeSplit) {
        period = {*trace->wholeSplit, trace->wholeSplit->lengthS()};
    }

    Findings findings;
    if (const double waitS = period.split[IdleCause::DataLoading];
        waitS > leastInputShare * period.lengthS) {
        QString text = (trace->wholeSplit ? Tr::tr("The GPU waits for the data loader for %1.")
                                          : Tr::tr("Loading data takes %1."))
                           .arg(period.describe(waitS));
        if (step && step->dataLoadingS > 1.05 * waitS)
            text += ' '
                    + Tr::tr("Loading takes %1, of which the rest overlaps GPU work.")
                          .arg(formatTime(step->dataLoadingS));
        findings += Finding{
            "input-bound",
            text + ' '
                + Tr::tr(
                    "More loader workers (num_workers) or cheaper preprocessing would hide that."),
            waitS,
            {run.id, {}, momentOf(*trace, IdleCause::DataLoading)}};
    }
    if (const double waitS = period.split.sum(IdleCause::Compiling, IdleCause::Python);
        waitS > leastHostShare * period.lengthS) {
        const auto &gapsS = period.split.gapsS;
        const auto cause = IdleCause(std::max_element(&gapsS[size_t(IdleCause::Compiling)],
                                                      &gapsS[size_t(IdleCause::AfterLaunch)])
                                     - gapsS.data());
        findings += Finding{"host-bound",
                            Tr::tr("The GPU waits for the host for %1, above all %2. %3")
                                .arg(period.describe(waitS), idleCauseText(cause),
                                     hostRemedy(*trace, period, cause)),
                            waitS,
                            {run.id, {}, momentOf(*trace, cause)}};
    }
    return findings;
}

} // namespace Layerscope
