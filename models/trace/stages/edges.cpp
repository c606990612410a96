#include "edges.h"

#include "correlationsearch.h"

#include <QSet>

namespace Layerscope {
namespace {

// A stream runs its work in the order of the launches.
size_t countLaunchedBefore(const Timeline &timeline, const Lane &stream, qint64 timeNs)
{
    return std::ranges::partition_point(
               stream.events,
               [&](const TimelineEvent &work) {
                   return (work.link == EventId::None ? work : timeline.event(work.link)).startNs
                          < timeNs;
               })
           - stream.events.begin();
}

// Of the work that was launched before that time, the piece that ends last.
EventId awaitedWork(const Timeline &timeline, const std::vector<const Lane *> &streams,
                    qint64 timeNs)
{
    EventId last = EventId::None;
    for (const Lane *stream : streams) {
        const size_t count = countLaunchedBefore(timeline, *stream, timeNs);
        if (count > 0
            && (last == EventId::None
                || stream->events[count - 1].endNs() > timeline.event(last).endNs()))
            last = stream->idAt(count - 1);
    }
    return last;
}

} // namespace

std::vector<Edge> backwardEdges(const Timeline &timeline, std::span<const NumberedEvent> sequenced)
{
    std::vector<Edge> edges;
    const auto isBackward = [&](const NumberedEvent &event) {
        return timeline.labelOf(timeline.event(event.id)).isBackward;
    };
    // Operators that need no gradient share their number with the next, which makes the node.
    for (size_t index = 1; index < sequenced.size(); ++index) {
        const NumberedEvent &forward = sequenced[index - 1];
        const NumberedEvent &node = sequenced[index];
        if (forward.correlation == node.correlation && isBackward(node) && !isBackward(forward))
            edges.push_back({Edge::Kind::Backward, forward.id, node.id});
    }
    std::ranges::sort(edges, {}, &Edge::to);
    return edges;
}

void addWaitEdges(Timeline &timeline, const std::vector<Wait> &waits,
                  std::span<const NumberedEvent> apiCalls)
{
    std::vector<const Lane *> allStreams;
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind == Lane::Kind::Stream)
            allStreams.push_back(&lane);
    }
    CorrelationSearch search(apiCalls);
    QSet<quint32> recorded;
    for (const Wait &wait : waits) {
        const auto calls = search.find(wait.correlation);
        const auto records =
            wait.recordCorrelation == 0 ? calls : search.find(wait.recordCorrelation);
        if (calls.empty() || records.empty())
            continue;
        const EventId work = awaitedWork(
            timeline,
            wait.awaitedStream
                ? std::vector<const Lane *>{&timeline.lanes[size_t(*wait.awaitedStream)]}
                : allStreams,
            records.front().startNs);
        if (work == EventId::None)
            continue;
        if (wait.recordCorrelation != 0 && !recorded.contains(wait.recordCorrelation)) {
            recorded.insert(wait.recordCorrelation);
            timeline.edges.push_back({Edge::Kind::Record, work, records.front().id});
        }
        if (!wait.waitingStream) {
            timeline.edges.push_back({Edge::Kind::Synchronisation, work, calls.front().id});
            continue;
        }
        const Lane &stream = timeline.lanes[size_t(*wait.waitingStream)];
        if (const size_t next = countLaunchedBefore(timeline, stream, calls.front().startNs);
            next < stream.events.size())
            timeline.edges.push_back({Edge::Kind::StreamWait, work, stream.idAt(next)});
    }
}

} // namespace Layerscope
