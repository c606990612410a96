#pragma once

#include "chartspec.h"

namespace Layerscope {

// These put the lanes of other runs into the scene, and return what stands in the way, if anything.

// `names` is such as "0, 4-7". The job's straggler comes first.
QString stackRanks(ChartTimeline &scene, const RunViews &job, const QString &names,
                   const std::stop_token &stop);
// The two runs' steps of that number, or else their middle counted steps, start together and
// become the scene's range. `notice` says which they are.
QString stackOtherRun(ChartTimeline &scene, const RunView &other, std::optional<qint64> step,
                      QString &notice, const std::stop_token &stop);

// Returns the notice that goes with it.
QString markCriticalPath(ChartTimeline &scene, const RunViews &job, const std::stop_token &stop);

} // namespace Layerscope
