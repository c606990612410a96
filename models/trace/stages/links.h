#pragma once

#include "tracedraft.h"

namespace Layerscope {

// The Link stage. It puts the lanes in order and numbers their events, ties GPU work to its
// launches, finds the launches that lost their kernels, and repairs impossible times. Edges that no
// figure depends on are made only with `keepsEdges`.
void linkEvents(TraceDraft &draft, bool keepsEdges, QStringList &notes);

} // namespace Layerscope
