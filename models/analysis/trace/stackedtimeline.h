#pragma once

#include "timeline.h"

namespace Layerscope {

struct StackedRun
{
    QString name; // It stands before those of its lanes.
    std::shared_ptr<const Timeline> timeline;
    qint64 shiftNs = 0; // Takes its times to the first one's clock.
    int place = 0; // From the top.
};

// The lanes of several runs on one clock. Only the first run's events keep their ids and layers.
// Equal runs give the same timeline, for as long as it is held.
std::shared_ptr<const Timeline> stackTimelines(const std::vector<StackedRun> &runs);

} // namespace Layerscope
