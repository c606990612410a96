#pragma once

#include "timeline.h"

namespace Layerscope {

// A call that launches GPU work or waits for it. Without an event, it is a step's border.
struct HostCall
{
    TimeSpan span;
    EventId event = EventId::None;
};

struct HostChain
{
    std::vector<size_t> lanes;
    std::vector<HostCall> calls; // In order, and none overlaps the next.
};

// The first holds the thread of the steps, the threads that take turns with it, and the borders.
// Each other thread that launches work is a chain of its own.
std::vector<HostChain> hostChainsOf(const Timeline &timeline, const std::vector<qint64> &bordersNs,
                                    size_t stepCount);

// Freeing memory does so too, without saying it.
bool waitsForWholeGpu(const EventLabel &label);

} // namespace Layerscope
