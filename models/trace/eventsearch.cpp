#include "eventsearch.h"

#include <ranges>

namespace Layerscope {

EventId eventAt(const Timeline &timeline, const Moment &moment)
{
    if (moment.timeline.get() == &timeline)
        return moment.event;
    // The GPU's lanes come last, and a moment is most often one of theirs.
    for (const Lane &lane : std::views::reverse(timeline.lanes)) {
        const auto same =
            std::ranges::equal_range(lane.events, moment.span.startNs, {}, &TimelineEvent::startNs);
        if (const auto found = std::ranges::find(same, moment.span, &TimelineEvent::span);
            found != same.end())
            return lane.idAt(found - lane.events.begin());
    }
    return EventId::None;
}

EventId nextEvent(const Timeline &timeline, const Moment &from, Direction direction,
                  const std::function<bool(const TimelineEvent &)> &accepts)
{
    using Key = std::pair<qint64, qint64>;
    const bool goesForward = direction == Direction::Forward;
    const Key origin(from.span.startNs, from.event == EventId::None ? -1 : qint64(from.event));
    std::optional<Key> best;
    for (const Lane &lane : timeline.lanes) {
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

} // namespace Layerscope
