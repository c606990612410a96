#include "eventsearch.h"

#include <ranges>

namespace Layerscope {

EventId eventAt(const Timeline &timeline, const Moment &moment)
{
    // A stack keeps the ids of its first run.
    if (size_t(moment.event) < timeline.eventCount()
        && timeline.event(moment.event).span() == moment.span)
        return moment.event;
    // The GPU's lanes come last, and a moment is most often one of theirs.
    for (const Lane &lane : std::views::reverse(timeline.lanes)) {
        // A sample of the launch queue may have just the span of a kernel.
        if (lane.kind == Lane::Kind::Counter)
            continue;
        const auto same =
            std::ranges::equal_range(lane.events, moment.span.startNs, {}, &TimelineEvent::startNs);
        if (const auto found = std::ranges::find(same, moment.span, &TimelineEvent::span);
            found != same.end())
            return lane.idAt(found - lane.events.begin());
    }
    return EventId::None;
}

EventId nextEvent(const Timeline &timeline, const Moment &from, Direction direction,
                  const std::function<bool(const TimelineEvent &)> &accepts,
                  const std::vector<bool> &lanes)
{
    using Key = std::pair<qint64, qint64>;
    const bool goesForward = direction == Direction::Forward;
    const Key origin(from.span.startNs, from.event == EventId::None ? -1 : qint64(from.event));
    std::optional<Key> best;
    for (const Lane &lane : timeline.lanes) {
        if (!lanes.empty() && !lanes[&lane - timeline.lanes.data()])
            continue;
        const auto keyOf = [&](const TimelineEvent &event) {
            return Key(event.startNs, lane.firstId + (&event - lane.events.data()));
        };
        qsizetype position = goesForward ? std::ranges::upper_bound(lane.events, origin, {}, keyOf)
                                               - lane.events.begin()
                                         : std::ranges::lower_bound(lane.events, origin, {}, keyOf)
                                               - lane.events.begin() - 1;
        for (; position >= 0 && position < std::ssize(lane.events);
             position += goesForward ? 1 : -1) {
            const Key key = keyOf(lane.events[position]);
            if (best && (key > *best) == goesForward)
                break;
            if (accepts(lane.events[position]))
                best = key;
        }
    }
    return best ? EventId(best->second) : EventId::None;
}

std::pair<qint64, qint64> placeAmongMatches(const Timeline &timeline, EventId id,
                                            const std::vector<bool> &labels,
                                            const std::vector<bool> &lanes)
{
    const std::pair own(timeline.event(id).startNs, id);
    qint64 number = 0;
    qint64 count = 0;
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        const Lane &lane = timeline.lanes[index];
        for (size_t position = 0; position < lane.events.size() && lanes[index]; ++position) {
            if (!labels[lane.events[position].label])
                continue;
            ++count;
            number += std::pair(lane.events[position].startNs, lane.idAt(position)) <= own ? 1 : 0;
        }
    }
    return {number, count};
}

std::vector<std::vector<TimeSpan>> spansByLane(const Timeline &timeline,
                                               const std::vector<EventId> &events)
{
    std::vector<std::vector<TimeSpan>> spans(timeline.lanes.size());
    for (const EventId id : events) {
        if (size_t(id) >= timeline.eventCount())
            break;
        std::vector<TimeSpan> &own = spans[timeline.laneIndexOf(id)];
        if (const TimeSpan span = timeline.event(id).span();
            own.empty() || span.startNs > own.back().endNs)
            own.push_back(span);
        else
            own.back() = own.back().united(span);
    }
    return spans;
}

} // namespace Layerscope
