#include "eventedges.h"

namespace Layerscope {
namespace {

// One more than the id of the last event inside it.
EventId endOfInner(const Timeline &timeline, EventId id)
{
    const Lane &lane = timeline.laneOf(id);
    if (lane.kind != Lane::Kind::Thread)
        return EventId(quint32(id) + 1);
    const auto end = std::ranges::lower_bound(lane.events, timeline.event(id).endNs(), {},
                                              &TimelineEvent::startNs);
    return std::max(lane.idAt(end - lane.events.begin()), EventId(quint32(id) + 1));
}

} // namespace

std::vector<Edge> edgesAround(const Timeline &timeline, EventId id)
{
    // More arrows would hide the events.
    constexpr size_t mostEdges = 24;
    const EventId end = endOfInner(timeline, id);
    std::vector<Edge> own;
    std::vector<Edge> all;
    for (const Edge &edge : timeline.edges) {
        if ((edge.from == id || edge.to == id) && own.size() < mostEdges)
            own.push_back(edge);
        if ((edge.from >= id && edge.from < end) != (edge.to >= id && edge.to < end)
            && all.size() <= mostEdges)
            all.push_back(edge);
    }
    // A gap ends with a launch.
    if (const EventId link = timeline.event(id).link;
        timeline.laneOf(id).kind == Lane::Kind::Idle && link != EventId::None)
        return {{Edge::Kind::Synchronisation, link, id}};
    return all.size() > mostEdges ? own : all;
}

EventId followEdge(const Timeline &timeline, EventId id, const std::vector<Edge> &edges,
                   Direction direction, const std::function<bool(Edge::Kind)> &kinds)
{
    const EventId end = endOfInner(timeline, id);
    const bool goesForward = direction == Direction::Forward;
    const auto rank = [&](EventId other) {
        return goesForward ? timeline.event(other).startNs : -timeline.event(other).endNs();
    };
    EventId best = EventId::None;
    for (const Edge &edge : edges) {
        const auto [here, there] =
            goesForward ? std::pair(edge.from, edge.to) : std::pair(edge.to, edge.from);
        if (here >= id && here < end && kinds(edge.kind)
            && (best == EventId::None || rank(there) < rank(best)))
            best = there;
    }
    return best;
}

} // namespace Layerscope
