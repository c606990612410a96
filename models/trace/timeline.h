#pragma once

#include "eventlabel.h"
#include "lane.h"

namespace Layerscope {

// One event had to come before another.
struct Edge
{
    enum class Kind : quint8 {
        Launch, // From a call to each piece of its GPU work.
        Record, // From GPU work to the call that recorded an event after it.
        StreamWait, // From GPU work to the work on another stream that waited for it.
        Synchronisation, // From GPU work to the call that waited for it.
        Backward, // From an operator to its node in the backward pass.
    };

    Kind kind = Kind::Launch;
    EventId from = EventId::None;
    EventId to = EventId::None;
};

// The events of one run of a trace, whichever tool recorded it.
struct Timeline
{
    std::vector<EventLabel> labels;
    std::vector<Lane> lanes; // In the order of their events' ids.
    TimeSpan span; // Of all the events.
    std::vector<Edge> edges;
    std::vector<qint64> lostLaunchesNs; // When the calls began whose kernels are missing, in order.
    // Within the steps a GPU is idle also before its first work and after its last.
    std::optional<TimeSpan> stepsSpan;
    std::optional<size_t> stepsLane; // The thread that runs them.

    size_t laneIndexOf(EventId id) const
    {
        return std::ranges::upper_bound(lanes, quint32(id), {}, &Lane::firstId) - lanes.begin() - 1;
    }
    size_t eventCount() const
    {
        return lanes.empty() ? 0 : lanes.back().firstId + lanes.back().events.size();
    }
    const Lane &laneOf(EventId id) const { return lanes[laneIndexOf(id)]; }
    const TimelineEvent &event(EventId id) const
    {
        const Lane &lane = laneOf(id);
        return lane.events[quint32(id) - lane.firstId];
    }
    TimelineEvent &event(EventId id)
    {
        return const_cast<TimelineEvent &>(std::as_const(*this).event(id));
    }
    const EventLabel &labelOf(const TimelineEvent &event) const { return labels[event.label]; }
    // The names of the GPUs that did work, in order.
    QStringList gpus() const;
    // The events that are open around that span, outermost first.
    static QList<EventId> stackAround(const Lane &lane, TimeSpan span);
};

} // namespace Layerscope
