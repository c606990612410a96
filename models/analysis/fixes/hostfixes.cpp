#include "fixrules.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

// Those of the steps' own threads, in any step.
std::vector<const TimelineEvent *> hostEventsOfKind(const Evidence &evidence, EventKind kind)
{
    std::vector<const TimelineEvent *> events;
    const Timeline &timeline = evidence.timeline();
    if (std::ranges::count(timeline.labels, kind, &EventLabel::kind) == 0)
        return events;
    for (const size_t lane : evidence.rank().chains.front().lanes) {
        for (const TimelineEvent &event : timeline.lanes[lane].events) {
            if (timeline.labelOf(event).kind == kind)
                events.push_back(&event);
        }
    }
    return events;
}

std::vector<std::pair<TimeSpan, double>> weighted(const std::vector<const TimelineEvent *> &events)
{
    std::vector<std::pair<TimeSpan, double>> spans;
    spans.reserve(events.size());
    for (const TimelineEvent *event : events)
        spans.emplace_back(event->span(), event->span().seconds());
    return spans;
}

} // namespace

MaybeFinding findSlowLoader(const Evidence &evidence)
{
    const double waitS = evidence.split[IdleCause::DataLoading];
    if (waitS == 0)
        return std::nullopt;
    QString text = (evidence.step.split ? Tr::tr("The GPU waits for the data loader for %1.")
                                        : Tr::tr("Loading data takes %1."))
                       .arg(evidence.describe(waitS));
    if (evidence.step.dataLoadingS > 1.05 * waitS)
        text += ' '
                + Tr::tr("Loading takes %1, of which the rest overlaps GPU work.")
                      .arg(formatTime(evidence.step.dataLoadingS));
    Fix fix{"loader", Tr::tr("Make the data loader keep up"), {}, {{Assumption::FastLoader}}};
    QString advice = Tr::tr("Use more loader workers, or make preprocessing cheaper");
    if (evidence.hasEvents()) {
        const auto loads = hostEventsOfKind(evidence, EventKind::DataLoading);
        const QString name =
            loads.empty() ? QString() : evidence.timeline().labelOf(*loads[0]).name;
        fix.place = evidence.placeOf(weighted(loads));
        if (name.contains(u"SingleProcess"))
            advice = Tr::tr("It loads in the main process, so give it workers");
    }
    Finding finding = evidence.findingAt(evidence.longestStall(IdleCause::DataLoading), waitS, text,
                                         std::move(fix));
    finding.remedy = evidence.remedy(
        advice, "DataLoader(..., num_workers=8, pin_memory=True, persistent_workers=True)");
    return finding;
}

MaybeFinding findLaunchOverhead(const Evidence &evidence)
{
    constexpr double fewestLaunches = 5;
    double launches = 0;
    std::vector<std::pair<TimeSpan, double>> spans;
    for (size_t call = 0; call < evidence.calls().size(); call += 2) {
        const ReplayGraph::Node &start = evidence.calls()[call];
        if (const double share = evidence.shareOnHost(evidence.spanOf(start).startNs);
            start.isCapturable && share > 0) {
            launches += share;
            spans.emplace_back(evidence.spanOf(start), share);
        }
    }
    const auto idle = std::ranges::find(evidence.timeline().lanes, Lane::Kind::Idle, &Lane::kind);
    if (launches < fewestLaunches || idle == evidence.timeline().lanes.end())
        return std::nullopt;
    double gapsS = 0;
    TimeSpan longest;
    for (const TimelineEvent &gap : idle->events) {
        if (gap.durationNs >= Change::longestCapturedNs || gap.link == EventId::None)
            continue;
        if (const double idleS = evidence.shareInSteps(gap.startNs) * gap.span().seconds();
            idleS > 0) {
            gapsS += idleS;
            longest = std::ranges::max(longest, gap.span(), {}, &TimeSpan::lengthNs);
        }
    }
    const QString text =
        Tr::tr("The host launches %1 one by one, and the GPU is idle between them for %2.")
            .arg(evidence.perStep(Tr::tr("%1 kernels and copies").arg(formatMeanCount(launches))),
                 evidence.describe(gapsS));
    Finding finding = evidence.findingAt(longest, gapsS, text,
                                         {"graphs",
                                          Tr::tr("Replay the launches as CUDA graphs"),
                                          evidence.placeOf(spans),
                                          {{Assumption::Graphs}},
                                          {"loader", "host-code"}});
    const QHash<QString, QString> engineOptions = {
        {"vLLM", Tr::tr("leave out --enforce-eager, and raise max_cudagraph_capture_size")},
        {"SGLang", Tr::tr("leave out --disable-cuda-graph, and raise --cuda-graph-max-bs")},
        {"TensorRT-LLM", Tr::tr("set cuda_graph_config, with a max_batch_size that holds it")}};
    if (const QString options = engineOptions.value(evidence.summary->engine); !options.isEmpty())
        finding.remedy = Tr::tr("Let the engine capture graphs for this batch: %1.").arg(options);
    else if (evidence.summary->leadingKind == StepKind::Decode)
        finding.remedy =
            evidence.remedy(Tr::tr("Give the cache a fixed size, and capture the step as a graph"),
                            R"(torch.compile(model.forward, mode="reduce-overhead"))");
    else
        finding.remedy = evidence.remedy(
            evidence.summary->usesGraphs
                ? Tr::tr("Capture more of the work in graphs, which needs fixed shapes")
                : Tr::tr("Capture the step as a graph, which needs fixed shapes"),
            R"(torch.compile(model, mode="reduce-overhead"))");
    return finding;
}

MaybeFinding findAllocatorChurn(const Evidence &evidence)
{
    const auto calls = hostEventsOfKind(evidence, EventKind::Allocating);
    EventPick pick;
    QMap<QString, double> timesS;
    double count = 0;
    TimeSpan longest;
    for (const TimelineEvent *call : calls) {
        pick.hostSpans.push_back(call->span());
        if (const double share = evidence.shareInSteps(call->startNs); share > 0) {
            count += share;
            timesS[evidence.timeline().labelOf(*call).name] += share * call->span().seconds();
            longest = std::ranges::max(longest, call->span(), {}, &TimeSpan::lengthNs);
        }
    }
    if (timesS.isEmpty())
        return std::nullopt;
    const double allS = std::reduce(timesS.cbegin(), timesS.cend());
    const QString top = timesS.key(std::ranges::max(timesS.values()));
    Finding finding = evidence.findingAt(
        longest, allS,
        Tr::tr("The allocator goes to the driver %1, mostly with %2, and that takes %3.")
            .arg(evidence.perStep(Tr::tr("%1 times").arg(formatMeanCount(count))), shortened(top),
                 evidence.describe(allS)),
        {"allocator",
         Tr::tr("Stop allocating and freeing in the loop"),
         evidence.placeOf(weighted(calls)),
         {.speedups = {{{pick}, 0, Speedup::Range{0, 0.5}}}}});
    if (evidence.step.count < 2 && timesS.keys().filter("Free").isEmpty())
        finding.remedy = Tr::tr("If the allocator’s cache is only filling, record after a few more "
                                "steps of warm-up. Otherwise keep shapes constant.");
    else if (top.contains(u"Host"))
        finding.remedy = Tr::tr("Allocate pinned buffers once, and use them again.");
    else
        finding.remedy =
            evidence.remedy(Tr::tr("Keep shapes constant, and do not empty the allocator’s cache"),
                            "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True");
    return finding;
}

// Without events, the four fixes of the host cannot be told apart.
MaybeFinding findWaitForHost(const Evidence &evidence)
{
    constexpr double leastShare = 0.2;
    const double waitS = evidence.split.sum(IdleCause::Compiling, IdleCause::Python);
    if (waitS <= leastShare * evidence.step.timeS)
        return std::nullopt;
    Split ofHost = evidence.split;
    ofHost[IdleCause::DataLoading] = 0;
    std::fill(ofHost.gapsS.begin() + int(IdleCause::AfterLaunch), ofHost.gapsS.end(), 0);
    const IdleCause cause = ofHost.mainCause();
    QString text = Tr::tr("The GPU waits for the host for %1, above all %2.")
                       .arg(evidence.describe(waitS), idleCauseText(cause));
    if (const Stall &stall = evidence.summary->stalls[size_t(cause)];
        stall.timeS > 0.25 * ofHost[cause])
        text += ' ' + Tr::tr("The longest pause takes %1.").arg(formatTime(stall.gap.seconds()));
    return Finding{"host-bound",
                   text,
                   waitS,
                   {evidence.run.id, {}, evidence.longestStall(cause)},
                   Tr::tr("The Overview names the code, and predicts what each fix would gain.")};
}

} // namespace Layerscope
