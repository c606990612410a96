#pragma once

#include "profile.h"

namespace Layerscope {

// Makes the traced runs of one file that communicate the ranks of a job, in their order. `ranks` is
// the job's size, or 0.
void numberAsRanks(const QList<Run *> &runs, int ranks = 0);

} // namespace Layerscope
