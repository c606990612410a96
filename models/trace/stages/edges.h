#pragma once

#include "timeline.h"
#include "tracebuilder.h"

namespace Layerscope {

// An event on the host. Lists of these are ordered by `correlation`, and then by start.
struct NumberedEvent
{
    quint32 correlation = 0; // Or its sequence number.
    EventId id = EventId::None;
    qint64 startNs = 0;
};

// In the order of the nodes' ids.
std::vector<Edge> backwardEdges(const Timeline &timeline, std::span<const NumberedEvent> sequenced);
// The GPU work must know its launches.
void addWaitEdges(Timeline &timeline, const std::vector<Wait> &waits,
                  std::span<const NumberedEvent> apiCalls);

} // namespace Layerscope
