#include "recordedlaunches.h"

#include "scopepaths.h"
#include "servingmarks.h"
#include "tracelayers.h"

#include <map>

namespace Layerscope {
namespace {

struct HostEvent
{
    const TimelineEvent *event = nullptr;
    size_t lane = 0;

    qint64 startNs() const { return event->startNs; }
};

// In the order of time, on whichever thread.
std::vector<HostEvent> hostEventsWhere(const Timeline &timeline,
                                       const std::function<bool(const EventLabel &)> &isWanted)
{
    std::vector<bool> wanted;
    wanted.reserve(timeline.labels.size());
    for (const EventLabel &label : timeline.labels)
        wanted.push_back(isWanted(label));
    std::vector<HostEvent> events;
    for (size_t lane = 0; lane < timeline.lanes.size(); ++lane) {
        if (timeline.lanes[lane].kind != Lane::Kind::Thread)
            continue;
        qint64 untilNs = std::numeric_limits<qint64>::min();
        for (const TimelineEvent &event : timeline.lanes[lane].events) {
            // A call of the runtime holds the driver's call for the same launch.
            if (wanted[event.label] && event.startNs >= untilNs) {
                untilNs = event.endNs();
                events.push_back({&event, lane});
            }
        }
    }
    std::ranges::stable_sort(events, {}, &HostEvent::startNs);
    return events;
}

class Recorder
{
public:
    Recorder(TraceDraft &draft, const Calls &calls)
        : m_draft(draft)
        , m_calls(calls)
        , m_paths(draft.timeline, calls, {})
    {}

    // It makes the layers of the operators in that span, which layerAt() then finds.
    void describe(TimeSpan span)
    {
        m_operators.clear();
        auto call = std::ranges::lower_bound(m_calls.all, span.startNs, {}, &Call::startNs);
        for (; call != m_calls.all.end() && call->startNs <= span.endNs; ++call) {
            if (call->origin == Call::Operator)
                m_operators.push_back(&*call);
        }
        m_firstLayer = int(record.layers.size());
        std::ranges::move(describeCalls(m_draft, m_calls, m_operators),
                          std::back_inserter(record.layers));
    }

    int layerAt(size_t lane, qint64 timeNs)
    {
        constexpr std::ptrdiff_t mostThreads = 16;
        auto next = std::ranges::upper_bound(m_operators, timeNs, {}, &Call::startNs);
        for (const auto first = next - std::min(next - m_operators.begin(), mostThreads);
             next != first; --next) {
            if (const Call &call = **(next - 1); call.lane == lane && timeNs < call.event->endNs())
                return m_firstLayer + call.event->layer;
        }
        const quint32 scope = m_calls.scopeAt(lane, timeNs);
        if (!m_layersOfScopes.contains(scope)) {
            m_layersOfScopes[scope] = int(record.layers.size());
            record.layers.push_back({.module = m_paths.pathOf(scope)});
        }
        return m_layersOfScopes[scope];
    }

    // The operator of a generated kernel has that kernel's name.
    void add(LaunchRecord::Graph &graph, const HostEvent &launch, QString kernel, bool isCopy)
    {
        const int layer = layerAt(launch.lane, launch.startNs());
        if (kernel.isEmpty() && record.layers[layer].type.startsWith(u"triton_"))
            kernel = record.layers[layer].type;
        (isCopy ? graph.copies : graph.kernels).push_back({kernel, layer});
    }

    LaunchRecord record;

private:
    TraceDraft &m_draft;
    const Calls &m_calls;
    ScopePaths m_paths;
    std::vector<const Call *> m_operators;
    int m_firstLayer = 0;
    QHash<quint32, int> m_layersOfScopes;
};

// From each call that begins a capture to the one that ends it.
std::vector<TimeSpan> capturesOf(const Timeline &timeline)
{
    const auto isBorder = [](const EventLabel &label) {
        return label.isApiCall
               && (label.name.contains(u"BeginCapture") || label.name.contains(u"EndCapture"));
    };
    std::vector<TimeSpan> captures;
    if (std::ranges::none_of(timeline.labels, isBorder))
        return captures;
    std::optional<qint64> beginNs;
    for (const HostEvent &border : hostEventsWhere(timeline, isBorder)) {
        if (timeline.labelOf(*border.event).name.contains(u"Begin"))
            beginNs = border.startNs();
        else if (beginNs)
            captures.push_back({*std::exchange(beginNs, std::nullopt), border.startNs()});
    }
    return captures;
}

void addNodes(Recorder &recorder, const std::vector<TraceDraft::GraphNode> &nodes)
{
    const auto [first, last] = std::ranges::minmax(nodes, {}, &TraceDraft::GraphNode::madeNs);
    // The operator around the first node began a little before it.
    constexpr qint64 longestOperatorNs = 1'000'000'000;
    recorder.describe({first.madeNs - longestOperatorNs, last.madeNs});
    for (const TraceDraft::GraphNode &node : nodes)
        recorder.record.layersOfNodes[node.id] = recorder.layerAt(size_t(node.thread), node.madeNs);
}

} // namespace

bool isCopyInGraph(const EventLabel &label)
{
    return label.kind == EventKind::Copy || label.name.startsWith(u"__amd_rocclr_");
}

std::shared_ptr<const LaunchRecord> capturedLaunches(TraceDraft &draft, const Calls &calls)
{
    const Timeline &timeline = draft.timeline;
    const std::vector<TimeSpan> captures = capturesOf(timeline);
    if (captures.empty() && draft.graphNodes.empty())
        return nullptr;
    Recorder recorder(draft, calls);
    if (!draft.graphNodes.empty()) {
        addNodes(recorder, draft.graphNodes);
        return std::make_shared<const LaunchRecord>(std::move(recorder.record));
    }

    // An engine puts a range around each pass. Other captures count as one.
    const auto ranges = hostEventsWhere(
        timeline, [](const EventLabel &label) { return capturedSizeOf(label.name).has_value(); });
    std::map<qsizetype, std::vector<TimeSpan>> byRange;
    for (const TimeSpan capture : captures) {
        const auto next =
            std::ranges::upper_bound(ranges, capture.startNs, {}, &HostEvent::startNs);
        const bool isInRange =
            next != ranges.begin() && (next - 1)->event->endNs() >= capture.startNs;
        byRange[isInRange ? next - ranges.begin() - 1 : -1].push_back(capture);
    }
    const auto launches = hostEventsWhere(timeline, [](const EventLabel &label) {
        return label.isApiCall
               && (label.startsKernels || label.name.contains(u"Memcpy")
                   || label.name.contains(u"Memset"));
    });
    for (const auto &[range, own] : byRange) {
        LaunchRecord::Pass &pass = recorder.record.passes.emplace_back();
        if (range >= 0)
            pass.tokens = capturedSizeOf(timeline.labelOf(*ranges[range].event).name);
        recorder.describe(own.front().united(own.back()));
        for (const TimeSpan capture : own) {
            LaunchRecord::Graph &graph = pass.graphs.emplace_back();
            auto launch =
                std::ranges::lower_bound(launches, capture.startNs, {}, &HostEvent::startNs);
            for (; launch != launches.end() && launch->startNs() < capture.endNs; ++launch) {
                // Another thread may go on with real work meanwhile.
                if (const EventLabel &label = timeline.labelOf(*launch->event);
                    launch->event->link == EventId::None)
                    recorder.add(graph, *launch, label.kernel, !label.startsKernels);
            }
        }
    }
    return std::make_shared<const LaunchRecord>(std::move(recorder.record));
}

std::shared_ptr<const LaunchRecord> eagerLaunches(TraceDraft &draft, const Calls &calls,
                                                  const StepChoice &steps)
{
    const Timeline &timeline = draft.timeline;
    std::vector<std::pair<HostEvent, const EventLabel *>> launches;
    const qint32 last = calls.all.empty() ? -1 : std::ranges::max(calls.all, {}, &Call::step).step;
    std::optional<TimeSpan> span;
    for (const Call &call : calls.all) {
        if (call.step != last || last < 0)
            continue;
        span = span.value_or(call.event->span()).united(call.event->span());
        for (const TimelineEvent *work : calls.workOf(call)) {
            if (work->link != EventId::None
                && !timeline.labelOf(timeline.event(work->link)).launchesGraph())
                launches.push_back(
                    {{&timeline.event(work->link), call.lane}, &timeline.labelOf(*work)});
        }
    }
    if (launches.empty())
        return nullptr;
    std::ranges::stable_sort(launches, {},
                             [](const auto &launch) { return launch.first.startNs(); });
    Recorder recorder(draft, calls);
    recorder.record.isEager = true;
    recorder.describe(*span);
    LaunchRecord::Pass &pass = recorder.record.passes.emplace_back();
    pass.tokens = steps.loadOf(last).tokens;
    pass.graphs.emplace_back();
    for (const auto &[launch, work] : launches)
        recorder.add(pass.graphs.front(), launch, work->name, isCopyInGraph(*work));
    return std::make_shared<const LaunchRecord>(std::move(recorder.record));
}

} // namespace Layerscope
