#pragma once

#include "stop.h"
#include "timeline.h"

namespace Layerscope {

// The events of one name and category, within a range of time.
struct EventTotal
{
    const EventLabel *label = nullptr;
    qint64 count = 0;
    double timeS = 0; // Cut to the range. Where one lies inside another of its name, once.
    double ownS = 0; // Less that of the events inside them.
    TimeSpan longest;
    QList<int> layers;
};

// Counters have no total. `matches` goes by label and `lanes` by lane; either may be empty for all.
std::vector<EventTotal> totalsWithin(const Timeline &timeline, TimeSpan range,
                                     const std::vector<bool> &matches,
                                     const std::stop_token &stop = {},
                                     const std::vector<bool> &lanes = {});

} // namespace Layerscope
