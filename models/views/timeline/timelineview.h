#pragma once

#include "view.h"

namespace Layerscope {

// What happened when?
View timelineView();

// An item of the view's option "markers", which has those of all runs: "trace.json@12500=Slow".
// The time is in nanoseconds on the trace's clock, so a later recording of that name shows none.
QString spellMarker(const RunView &run, const ChartTimeline::Marker &marker);

} // namespace Layerscope
