#pragma once

#include "runview.h"

namespace Layerscope {

// Sets each run's job. Ranks belong together if they agree on the job's size and their first step,
// and either lie in one folder or were recorded at one time. Those in the nearest folders join
// first, so a copy of a job is another job.
void assignJobs(RunViews &runs);

// The ranks of each job among them, in order. A rank whose fellows are not open is a job of one.
QList<RunViews> jobsAmong(const RunViews &runs);
// That of the run; empty if it is no rank.
RunViews jobOf(const RunViews &runs, RunId run);
// Leaves out each rank that repeats an earlier one in its folder, as a second download does.
RunViews withoutCopies(const RunViews &runs);
// Ranks are not rivals, so one stands for its job: the preferred one, or else the lowest. Of
// memory snapshots, it is the one that ran out of memory or holds the most.
RunViews oneRankPerJob(const RunViews &runs, RunId preferred = RunId::None);
inline int rankOf(const RunView &run)
{
    return run.run->rank->rank;
}
// "0–3, 5 and 7"
QString describeRanks(QList<int> ranks);

} // namespace Layerscope
