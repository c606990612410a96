#pragma once

#include "eventlabel.h"
#include "lane.h"

namespace Layerscope {

// The events of one run of a trace, whichever tool recorded it.
struct Timeline
{
    std::vector<EventLabel> labels;
    std::vector<Lane> lanes; // In the order of their events' ids.
    TimeSpan span; // Of all the events.

    size_t laneIndexOf(EventId id) const;
    const Lane &laneOf(EventId id) const { return lanes[laneIndexOf(id)]; }
    const TimelineEvent &event(EventId id) const;
    const EventLabel &labelOf(const TimelineEvent &event) const { return labels[event.label]; }
    // The names of the GPUs that did work, in order.
    QStringList gpus() const;
    // The events that are open around that span, outermost first.
    static QList<EventId> stackAround(const Lane &lane, TimeSpan span);
};

} // namespace Layerscope
