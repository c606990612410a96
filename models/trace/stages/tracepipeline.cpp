#include "tracepipeline.h"

#include "graphlayers.h"
#include "links.h"
#include "recordedlaunches.h"
#include "servingmarks.h"
#include "tracelayers.h"
#include "tracesummary.h"

namespace Layerscope {
namespace {

bool isOnlyACapture(const Timeline &timeline)
{
    const auto isCaptureRange = [](const EventLabel &label) {
        return capturedSizeOf(label.name).has_value();
    };
    return std::ranges::any_of(timeline.labels, isCaptureRange)
           && std::ranges::none_of(timeline.labels, &EventLabel::launchesGraph);
}

// Its own captures come first, and other files are read only if it replays graphs.
std::vector<LaunchSource> sourcesFor(TraceDraft &draft, const Calls &calls, const StepChoice &steps,
                                     const TraceOptions &options)
{
    if (std::ranges::none_of(draft.timeline.labels, &EventLabel::launchesGraph))
        return {};
    QList<qint64> tokens;
    for (const Step &step : steps.steps) {
        if (step.load.tokens && !tokens.contains(*step.load.tokens))
            tokens += *step.load.tokens;
    }
    std::vector<LaunchSource> sources = options.findLaunchSources(tokens);
    if (auto own = capturedLaunches(draft, calls))
        sources.insert(sources.begin(), {{}, std::move(own)});
    return sources;
}

void addLayers(TraceDraft &draft, Calls calls, const StepChoice &steps,
               std::vector<LaunchSource> &sources, Run &run, bool isLeading)
{
    const GraphLayers ofGraphs = joinGraphs(draft.timeline, calls, steps, sources);
    run.notes += ofGraphs.notes;
    makeLayers(draft, calls, steps, ofGraphs, isLeading, run);
}

// It is that of a decode step where there is one, since a prefill may run other kernels.
std::optional<ModelBlock> blockOf(const Timeline &timeline, const Calls &calls)
{
    const auto steps = callsBySteps(calls);
    const auto kernels = steps.empty() ? std::vector<TimelineEvent *>()
                                       : kernelsOfStep(timeline, calls, steps[steps.size() / 2]);
    const auto layout = findBlocks(timeline, kernels);
    return layout ? std::optional(foldBlocks(timeline, kernels, *layout)) : std::nullopt;
}

} // namespace

Run analyseTrace(TraceBuilder builder, const TraceOptions &options)
{
    TraceDraft draft = std::move(builder).takeDraft();
    Timeline &timeline = draft.timeline;
    Run run;

    linkEvents(draft, options.keepsEvents, run.notes);
    if (!options.recordsLaunches && isOnlyACapture(timeline))
        throw OnlyACapture();
    options.checkCancelled();
    Calls calls = nestEvents(timeline);
    options.checkCancelled();
    const StepChoice all = chooseSteps(draft, calls, options.steps, run);
    std::vector<LaunchSource> sources = sourcesFor(draft, calls, all, options);

    // The leading kind comes last, since the events keep the layers that they were given last.
    std::optional<ModelBlock> block;
    for (const StepKind kind : stepKinds) {
        options.checkCancelled();
        if (kind == all.kind || std::ranges::count(all.steps, kind, &Step::kind) == 0)
            continue;
        Calls own = calls;
        Run &phase = run.otherPhases.emplace_back(Run{.variant = stepKindKey(kind)});
        const StepChoice steps = countSteps(all, kind, own, phase.notes);
        if (kind == StepKind::Decode)
            block = blockOf(timeline, own);
        addLayers(draft, std::move(own), steps, sources, phase, false);
    }
    StepChoice steps = countSteps(all, all.kind, calls, run.notes);
    if (!block && steps.kind != StepKind::Plain)
        block = blockOf(timeline, calls);
    if (options.recordsLaunches) {
        run.launches = capturedLaunches(draft, calls);
        if (!run.launches)
            run.launches = eagerLaunches(draft, calls, steps);
    }
    addLayers(draft, std::move(calls), steps, sources, run, true);
    options.reportSources(sources);
    options.checkCancelled();
    summarise(draft, std::move(steps), std::move(block), options.keepsEvents, run);

    if (options.keepsEvents) {
        for (Lane &lane : timeline.lanes) {
            options.checkCancelled();
            lane.events.shrink_to_fit();
            lane.arrangeRows();
        }
        run.timeline = std::make_shared<const Timeline>(std::move(timeline));
    }
    return run;
}

} // namespace Layerscope
