#pragma once

#include "eventsearch.h"

namespace Layerscope {

// The edges of an event. For one on the host that has few inside it, those are included, so that
// an operator leads to its kernels and to its backward pass.
std::vector<Edge> edgesAround(const Timeline &timeline, EventId id);

// Where those edges lead from the event: to the first that follows it, or to the last that it had
// to wait for. `kinds` chooses among them. None if there is no such edge.
EventId followEdge(const Timeline &timeline, EventId id, const std::vector<Edge> &edges,
                   Direction direction, const std::function<bool(Edge::Kind)> &kinds);

} // namespace Layerscope
