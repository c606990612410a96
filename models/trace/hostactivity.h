#pragma once

#include "split.h"
#include "stretches.h"
#include "timeline.h"

namespace Layerscope {

// What each thread of the host was doing at any time.
class HostActivity
{
public:
    HostActivity() = default;
    explicit HostActivity(const Timeline &timeline);

    // Adds the span to the causes that the lane's events give. Where it has none, the other lane's
    // count: the thread of the backward pass does nothing until the main one has got there.
    void explain(TimeSpan span, size_t lane, size_t otherLane, Split &split) const;

private:
    std::vector<Stretches> m_lanes;
};

} // namespace Layerscope
