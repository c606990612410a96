#pragma once

#include "runview.h"
#include "timeline.h"

namespace Layerscope {

struct StackedRank
{
    int rank = 0;
    std::shared_ptr<const Timeline> timeline;
    qint64 shiftNs = 0; // Takes its times to the first one's clock.
};

// The lanes of several ranks on one clock. Only the first rank's events keep their layers.
std::shared_ptr<const Timeline> stackTimelines(const std::vector<StackedRank> &ranks);

} // namespace Layerscope
