#pragma once

#include "attachment.h"

namespace Layerscope {

// Gives the rows what their profiler left out and their nodes have: types, shapes, workloads,
// parameters and modules. Data types are not taken, since a runtime chooses its own.
void fillRows(Run &run, const Attachment &attachment);

} // namespace Layerscope
