#pragma once

#include "runview.h"
#include "stop.h"

namespace Layerscope {

struct ComparableGroup
{
    RunViews runs;
    QStringList notices; // Why the others are left out.
};

// The runs to compare when the user has not picked any: the group on the most devices that can be
// ranked and shares workloads. It includes the baseline, if there is one.
ComparableGroup largestComparableGroup(const RunViews &runs, RunId baseline = RunId::None,
                                       const std::stop_token &stop = {});

} // namespace Layerscope
