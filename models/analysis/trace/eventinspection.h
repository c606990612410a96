#pragma once

#include "runview.h"
#include "timeline.h"

namespace Layerscope {

// All that is known about one event: its time, its launch, and what was open around that.
QList<Detail> inspectEvent(const Timeline &timeline, EventId id);
// One line or two, for a tooltip.
QString describeEvent(const Timeline &timeline, EventId id);
QString displayName(const EventLabel &label);
// For where there is little room: only the part that tells events apart.
QString briefName(const EventLabel &label);
// "matmul", "operator", "idle": what its colour stands for.
QString categoryOf(const EventLabel &label);
// A time since the timeline began, with the digits that tell times `grainNs` apart.
QString formatOffset(qint64 offsetNs, qint64 grainNs = 1000);

} // namespace Layerscope
