#pragma once

#include "attachment.h"

namespace Layerscope {

// The parts of a run's time, by what its rows were matched with.
struct MatchedTime
{
    MatchedTime(const Run &run, const Attachment &attachment);

    double allS = 0;
    double matchedS = 0;
    double conversionsS = 0; // Those that the runtime added.

    double unmatchedS() const { return allS - matchedS - conversionsS; }
};

// Why the model is not the one that the run executed. Empty if it may well be.
QString reasonForMisfit(const Run &run, const Attachment &attachment, bool hasAllRows);

} // namespace Layerscope
