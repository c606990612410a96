#include "tracesummary.h"

#include "derivedlanes.h"
#include "profilebuilder.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracememory.h"

#include <future>

namespace Layerscope {
namespace {

void splitSteps(TimelineSummary &summary, const Timeline &timeline, const HostActivity &host,
                const GpuActivity &gpu)
{
    for (Step &step : summary.steps) {
        const bool leads = step.isCounted() && step.kind == summary.leadingKind;
        if (!gpu.span().isEmpty())
            step.split = gpu.splitOf(step.span, leads ? &summary.stalls : nullptr);
        Split onHost;
        if (timeline.stepsLane)
            host.explain(step.onHost, *timeline.stepsLane, *timeline.stepsLane, onHost);
        step.dataLoadingS = onHost[IdleCause::DataLoading];
    }
}

// Of the decode steps, if they are the leading ones and all have as many.
std::optional<qint64> requestsOf(const TimelineSummary &summary)
{
    const std::vector<Step> steps = summary.countedSteps();
    const auto differs = [&](const Step &step) {
        return step.load.requests != steps.front().load.requests;
    };
    return summary.leadingKind != StepKind::Decode || steps.empty()
                   || std::ranges::any_of(steps, differs)
               ? std::nullopt
               : steps.front().load.requests;
}

// It gets only the steps, since all else in the summary refers to the leading layers.
void describePhase(Run &phase, const TimelineSummary &leading)
{
    TimelineSummary own{.span = leading.span,
                        .steps = leading.steps,
                        .stepSource = leading.stepSource,
                        .means = leading.means,
                        .leadingKind = *std::ranges::find(stepKinds, phase.variant, stepKindKey)};
    if (const MeanStep *step = own.leadingStep())
        phase.stepTimeS = step->timeS;
    phase.timelineSummary = std::make_shared<const TimelineSummary>(std::move(own));
}

} // namespace

void summarise(TraceDraft &draft, StepChoice steps, std::optional<ModelBlock> block, bool addsLanes,
               Run &run)
{
    Timeline &timeline = draft.timeline;
    if (addsLanes)
        completeCounters(draft);
    TimelineSummary summary{
        .span = timeline.span,
        .steps = std::move(steps.steps),
        .stepSource = steps.source,
        .recordedSteps = steps.recordedSteps,
        .leadingKind = steps.kind,
        .engine = steps.engine,
        .block = std::move(block),
        .clockBaseNs = draft.facts.clockBaseNs,
        .hasLaunches = std::ranges::any_of(timeline.labels, &EventLabel::startsKernels),
        .usesGraphs = std::ranges::any_of(timeline.labels, &EventLabel::launchesGraph),
        .tracesPython = draft.facts.tracesPython};
    // Both threads only read the timeline, and each fills other parts of the summary.
    auto hostActivity = std::async(std::launch::async, [&] { return HostActivity(timeline); });
    HostActivity host;
    const GpuActivity together(timeline, host);
    host = hostActivity.get();
    auto totals = std::async(std::launch::async, [&] {
        summary.kernels = kernelTotals(timeline, steps.iterations);
        summariseMemory(draft, summary.steps, steps.iterations, run);
    });
    splitSteps(summary, timeline, host, together);
    summary.means = meanSteps(summary.steps);
    summary.collectives = findCollectives(timeline, summary.steps, together);
    if (!together.span().isEmpty())
        summary.wholeSplit =
            together.splitOf(together.span(), summary.leadingStep() ? nullptr : &summary.stalls);
    totals.get();

    const QStringList gpus = timeline.gpus();
    for (const QString &gpu : gpus) {
        const auto own =
            gpus.size() > 1 ? std::make_optional<GpuActivity>(timeline, host, gpu) : std::nullopt;
        summary.gpus.push_back(
            own ? TimelineSummary::Gpu{gpu, own->span(), own->splitOf(own->span())}
                : TimelineSummary::Gpu{gpu, together.span(), summary.wholeSplit.value_or(Split())});
        if (addsLanes)
            addIdleLane(timeline, own ? *own : together, gpu);
    }
    if (gpus.size() > 1)
        run.notes += Tr::tr("Times are added up over %1 GPUs.").arg(gpus.size());
    if (const MeanStep *step = summary.leadingStep();
        step && step->timeS > 0 && isPlausibleTime(step->timeS))
        run.stepTimeS = step->timeS;
    if (const auto requests = requestsOf(summary))
        run.conditions.setBatch(requests);
    for (Run &phase : run.otherPhases)
        describePhase(phase, summary);
    run.timelineSummary = std::make_shared<const TimelineSummary>(std::move(summary));
}

} // namespace Layerscope
