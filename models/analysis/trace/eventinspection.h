#pragma once

#include "runview.h"
#include "timeline.h"

namespace Layerscope {

// One event's time, launch and arguments.
QList<Detail> inspectEvent(const Timeline &timeline, EventId id);
// What was open around it, or around its launch, and its full name. Neighbouring frames of
// libraries are one row unless they are unfolded, and each row of theirs has this name.
inline const QString libraryFrameName = QStringLiteral("library frame");
QList<Detail> inspectStacks(const Timeline &timeline, EventId id, bool unfoldsLibraries);
QList<Detail> argumentsOf(const EventLabel &label);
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
