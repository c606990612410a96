#pragma once

#include "runview.h"
#include "split.h"

namespace Layerscope {

// "the GPU is idle for 76.00 ms (43.4%), mostly while the host loads data (69.00 ms)"
QString describeSplit(const Split &split);
// The answer to "is the GPU busy?", or what the run lacks for one.
QString describeStep(const RunView &run);
// The step beside the sum of its layers, as a sentence. Empty without a step time.
QString stepBesideLayers(const RunView &run);
// The same for several runs, if all have a step time.
QString stepsBesideLayers(const RunViews &runs, const QStringList &labels);
// That the GPU starts its work long after the launches, if it does.
QStringList lateStartNotices(const RunView &run);
// What a reader must know about the run's steps and idle time.
QStringList stepNotices(const RunView &run);

} // namespace Layerscope
