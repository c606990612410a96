#include "links.h"

#include "correlationsearch.h"
#include "edges.h"
#include "overruns.h"
#include "sortruns.h"

namespace Layerscope {
namespace {

void sortLane(Lane &lane)
{
    sortRuns(std::span(lane.events), [](const TimelineEvent &a, const TimelineEvent &b) {
        return std::tie(a.startNs, b.durationNs, a.layer)
               < std::tie(b.startNs, a.durationNs, b.layer);
    });
}

bool isOnHost(const Lane &lane)
{
    return lane.kind == Lane::Kind::Thread || lane.kind == Lane::Kind::Python;
}

// The host's events by the ids that the parser gave them.
struct HostIds
{
    std::vector<NumberedEvent> apiCalls; // By correlation, as the next is by sequence number.
    std::vector<NumberedEvent> sequenced;
};

HostIds takeHostIds(Timeline &timeline, bool wantsSequences)
{
    HostIds ids;
    for (Lane &lane : timeline.lanes) {
        for (size_t index = 0; index < lane.events.size() && isOnHost(lane); ++index) {
            TimelineEvent &event = lane.events[index];
            const bool isApiCall = timeline.labelOf(event).isApiCall;
            if (const quint32 number = correlationOf(event);
                number != 0 && (isApiCall || wantsSequences))
                (isApiCall ? ids.apiCalls : ids.sequenced)
                    .push_back({number, lane.idAt(index), event.startNs});
            event.link = EventId::None;
        }
    }
    const auto isBefore = [](const NumberedEvent &a, const NumberedEvent &b) {
        return std::tie(a.correlation, a.startNs) < std::tie(b.correlation, b.startNs);
    };
    sortRuns(std::span(ids.apiCalls), isBefore);
    sortRuns(std::span(ids.sequenced), isBefore);
    return ids;
}

QHash<quint32, EventId> operatorsById(const Timeline &timeline)
{
    QHash<quint32, EventId> operators;
    for (const Lane &lane : timeline.lanes) {
        for (size_t index = 0; index < lane.events.size() && isOnHost(lane); ++index) {
            if (timeline.labelOf(lane.events[index]).nesting == Nesting::Operator)
                operators.insert(operatorIdOf(lane.events[index]), lane.idAt(index));
        }
    }
    return operators;
}

void findLaunches(Timeline &timeline, std::span<const NumberedEvent> apiCalls)
{
    CorrelationSearch search(apiCalls);
    std::optional<QHash<quint32, EventId>> operators;
    for (Lane &lane : timeline.lanes) {
        if (lane.kind != Lane::Kind::Stream)
            continue;
        for (TimelineEvent &work : lane.events) {
            const auto launches = search.find(correlationOf(work));
            work.link = launches.empty() ? EventId::None : launches.front().id;
            if (launches.empty() && operatorIdOf(work) != 0) {
                if (!operators)
                    operators = operatorsById(timeline);
                work.link = operators->value(operatorIdOf(work), EventId::None);
            }
            // The profiler writes zeros where it lost a kernel's timing.
            if (work.startNs == 0 && work.durationNs == 0)
                work.startNs = work.link == EventId::None ? timeline.span.startNs
                                                          : timeline.event(work.link).startNs;
            work.layer = -1;
        }
        sortLane(lane);
    }
}

void linkLaunchesToWork(Timeline &timeline, std::span<const NumberedEvent> apiCalls,
                        bool keepsEdges)
{
    for (const Lane &lane : timeline.lanes) {
        for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
             ++index) {
            const EventId launch = lane.events[index].link;
            if (launch == EventId::None)
                continue;
            if (EventId &first = timeline.event(launch).link; first == EventId::None)
                first = lane.idAt(index);
            if (keepsEdges)
                timeline.edges.push_back({Edge::Kind::Launch, launch, lane.idAt(index)});
        }
    }
    // A call of the runtime and the driver's call inside it share their correlation.
    for (size_t index = 1; index < apiCalls.size(); ++index) {
        if (apiCalls[index].correlation == apiCalls[index - 1].correlation)
            timeline.event(apiCalls[index].id).link = timeline.event(apiCalls[index - 1].id).link;
    }
}

// Launches that are captured into a graph start nothing, on whichever thread they are made.
void findLostLaunches(Timeline &timeline)
{
    std::vector<int> captureChanges;
    captureChanges.reserve(timeline.labels.size());
    for (const EventLabel &label : timeline.labels)
        captureChanges.push_back(label.isApiCall ? int(label.name.contains(u"BeginCapture"))
                                                       - int(label.name.contains(u"EndCapture"))
                                                 : 0);
    std::vector<std::pair<qint64, int>> moments; // A change of 0 is a launch without work.
    for (const Lane &lane : timeline.lanes) {
        for (size_t index = 0; index < lane.events.size() && isOnHost(lane); ++index) {
            const TimelineEvent &event = lane.events[index];
            if (captureChanges[event.label] != 0
                || (timeline.labelOf(event).startsKernels && event.link == EventId::None))
                moments.emplace_back(event.startNs, captureChanges[event.label]);
        }
    }
    std::ranges::sort(moments);
    std::vector<size_t> lostBeforeCaptures;
    for (const auto &[timeNs, change] : moments) {
        if (change == 0) {
            timeline.lostLaunchesNs.push_back(timeNs);
        } else if (change > 0) {
            lostBeforeCaptures.push_back(timeline.lostLaunchesNs.size());
        } else if (!lostBeforeCaptures.empty()) {
            timeline.lostLaunchesNs.resize(lostBeforeCaptures.back());
            lostBeforeCaptures.pop_back();
        }
    }
}

TimeSpan spanOf(const TraceDraft &draft)
{
    std::optional<TimeSpan> span;
    const auto add = [&](TimeSpan part) { span = span.value_or(part).united(part); };
    for (const Lane &lane : draft.timeline.lanes) {
        // Python's frames are not always kept, and times count from the same start either way.
        if (lane.kind == Lane::Kind::Python)
            continue;
        for (const TimelineEvent &event : lane.events) {
            if (lane.kind != Lane::Kind::Stream || event.span() != TimeSpan())
                add(event.span());
        }
    }
    for (const TraceDraft::Memory &memory : draft.memory)
        add({memory.events.front().timeNs, memory.events.back().timeNs});
    return span.value_or(TimeSpan());
}

} // namespace

void linkEvents(TraceDraft &draft, bool keepsEdges, QStringList &notes)
{
    Timeline &timeline = draft.timeline;
    quint32 nextId = 0;
    for (Lane &lane : timeline.lanes) {
        lane.firstId = std::exchange(nextId, nextId + lane.events.size());
        if (isOnHost(lane))
            sortLane(lane);
    }
    timeline.span = spanOf(draft);

    // The layers of the backward pass take their modules from the forward pass.
    const bool hasModules =
        std::ranges::count(timeline.labels, Nesting::Module, &EventLabel::nesting) > 0;
    const HostIds ids = takeHostIds(timeline, keepsEdges || hasModules);
    timeline.edges = backwardEdges(timeline, ids.sequenced);
    findLaunches(timeline, ids.apiCalls);
    linkLaunchesToWork(timeline, ids.apiCalls, keepsEdges);
    findLostLaunches(timeline);
    if (shortenOverruns(timeline, notes))
        timeline.span = spanOf(draft);
    if (keepsEdges)
        addWaitEdges(timeline, draft.waits, ids.apiCalls);
    for (Lane &lane : timeline.lanes) {
        for (TimelineEvent &event : lane.events)
            event.layer = -1;
    }
}

} // namespace Layerscope
