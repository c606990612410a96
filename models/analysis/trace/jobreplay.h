#pragma once

#include "replay.h"
#include "runview.h"
#include "stop.h"

namespace Layerscope {

// Whether it is a trace with steps or with GPU work.
bool canBeReplayed(const RunView &run);

// The graph of these traces, which are one run or a job's ranks in order. It is built once for as
// long as someone holds it. Null if a file has changed since it was read. A recording without a
// step is replayed as one.
std::shared_ptr<const ReplayGraph> replayGraphOf(const RunViews &job, const std::stop_token &stop);

// The open ranks of the run's job, or else the run alone.
RunViews replayedWith(const RunView &run, const RunViews &openRuns);

} // namespace Layerscope
