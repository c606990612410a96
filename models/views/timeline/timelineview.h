#pragma once

#include "view.h"

namespace Layerscope {

// What happened when?
View timelineView();

// An item of the view's option "markers": "trace.json@12.5=Loader stalls here", in milliseconds.
// The option has those of all runs.
QString spellMarker(const RunView &run, const ChartTimeline::Marker &marker);

} // namespace Layerscope
