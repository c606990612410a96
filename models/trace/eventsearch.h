#pragma once

#include "timeline.h"

#include <functional>

namespace Layerscope {

// The moment's event, or else one that has just its span; None if there is none.
EventId eventAt(const Timeline &timeline, const Moment &moment);

enum class Direction { Forward, Backward };

// The nearest accepted event beyond `from`, in the order of their starts and then their ids. With
// no event in `from`, one that starts with its span counts too. `lanes` may be empty for all.
EventId nextEvent(const Timeline &timeline, const Moment &from, Direction direction,
                  const std::function<bool(const TimelineEvent &)> &accepts,
                  const std::vector<bool> &lanes = {});

// Its number among the events of those labels and lanes, and their count.
std::pair<qint64, qint64> placeAmongMatches(const Timeline &timeline, EventId id,
                                            const std::vector<bool> &labels,
                                            const std::vector<bool> &lanes);
// By lane: the times that those events cover, in order. They must be in order themselves.
std::vector<std::vector<TimeSpan>> spansByLane(const Timeline &timeline,
                                               const std::vector<EventId> &events);

} // namespace Layerscope
