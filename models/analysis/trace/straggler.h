#pragma once

#include "collectivematching.h"
#include "findings.h"

namespace Layerscope {

// Who waits for whom in a job. docs/formulas.md has the rules.
struct JobWaits
{
    struct Rank
    {
        std::optional<double> waitS; // For the last rank to arrive, over the whole recording.
        // These leave out the first collective, which shows only when each profiler started.
        double heldUpS = 0; // For how long most others waited for it.
        double longestHoldS = 0;
        int timesLate = 0;
    };

    RunViews job;
    CollectiveMatches matches;
    std::vector<Rank> ranks; // As in the job.
    int sharedCollectives = 0; // Those of the matched ones that several ranks took part in.
    std::optional<int> straggler; // Its position in the job.
};

JobWaits waitsOf(const RunViews &job, const std::stop_token &stop = {});
// It reads the straggler's timeline, to say what that rank was doing. Empty without one.
Findings stragglerFindings(const JobWaits &waits, const std::stop_token &stop = {});
// Of each job among the runs.
Findings jobFindings(const RunViews &runs, const std::stop_token &stop = {});

} // namespace Layerscope
