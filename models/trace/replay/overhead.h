#pragma once

#include "replaygraph.h"

namespace Layerscope {

// What a profiler adds to the host's time. docs/overview.md has the method.
class ProfilerOverhead
{
public:
    ProfilerOverhead(const ReplayGraph &graph, bool recordsShapes);

    // For each node, the share of the host time before it that is left without the profiler, if
    // each event costs `scale` times what is expected.
    std::vector<float> sharesWithoutProfiler(double scale = 1) const;

private:
    const ReplayGraph &m_graph;
    std::vector<float> m_costsNs; // By node: of the events that begin since the one before.
};

} // namespace Layerscope
