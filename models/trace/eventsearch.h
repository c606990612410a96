#pragma once

#include "timeline.h"

#include <functional>

namespace Layerscope {

// The moment's event, or else one that has just its span; None if there is none.
EventId eventAt(const Timeline &timeline, const Moment &moment);

enum class Direction { Forward, Backward };

// The nearest accepted event beyond `from`, in the order of their starts and then their ids. With
// no event in `from`, one that starts with its span counts too.
EventId nextEvent(const Timeline &timeline, const Moment &from, Direction direction,
                  const std::function<bool(const TimelineEvent &)> &accepts);

} // namespace Layerscope
