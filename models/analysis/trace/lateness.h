#pragma once

#include "straggler.h"

namespace Layerscope {

// What most lengthens a late rank's critical paths to collectives, against those of a usual rank.
struct Lateness
{
    QString name;
    double timeS = 0; // By this much, on average.
    bool isOnHost = false; // So is most of what lengthens them.
    int usualRank = 0;
};

// Nothing if the traces cannot tell.
std::optional<Lateness> latenessOf(const JobWaits &waits, int position,
                                   const std::stop_token &stop);

} // namespace Layerscope
