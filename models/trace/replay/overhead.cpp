#include "overhead.h"

#include <cmath>

namespace Layerscope {
namespace {

// tests/bench/overhead.py measures these for torch.profiler.
constexpr double operatorNs = 650;
constexpr double shapesNs = 560;
constexpr double frameNs = 1320;
constexpr double allocationNs = 350;
constexpr double asStridedNs = 580; // On the host that they were measured on.
// Lin et al., arXiv 2201.07821.
constexpr double launchNs = 4000;

// This operator does next to nothing, so its length shows how slow a host and its profiler are.
double trivialOperatorNs(const Timeline &timeline)
{
    constexpr size_t enough = 1000;
    std::vector<bool> isTrivial;
    isTrivial.reserve(timeline.labels.size());
    for (const EventLabel &label : timeline.labels)
        isTrivial.push_back(label.name == u"aten::as_strided");
    std::vector<double> lengthsNs;
    for (const Lane &lane : timeline.lanes) {
        for (auto event = lane.events.rbegin();
             event != lane.events.rend() && lengthsNs.size() < enough; ++event) {
            if (isTrivial[event->label])
                lengthsNs.push_back(double(event->durationNs));
        }
    }
    return lengthsNs.empty() ? asStridedNs : medianOf(lengthsNs);
}

std::vector<float> costsByLabel(const Timeline &timeline, bool recordsShapes)
{
    const double trivialNs = trivialOperatorNs(timeline);
    const double slowness = std::clamp(trivialNs / asStridedNs, 1.0, 2.0);
    // Old profilers cost far more, which no slow host explains.
    const double leastNs = (trivialNs - 2 * asStridedNs) / slowness;
    std::vector<float> costsNs;
    costsNs.reserve(timeline.labels.size());
    for (const EventLabel &label : timeline.labels) {
        double costNs = std::max(operatorNs + (recordsShapes ? shapesNs : 0), leastNs);
        if (label.kind == EventKind::Python || label.nesting == Nesting::Module)
            costNs = frameNs;
        else if (label.kind == EventKind::Sample)
            costNs = allocationNs;
        costsNs.push_back(label.isApiCall ? 0 : float(slowness * costNs));
    }
    return costsNs;
}

} // namespace

ProfilerOverhead::ProfilerOverhead(const ReplayGraph &graph, bool recordsShapes)
    : m_graph(graph)
    , m_costsNs(graph.nodes.size())
{
    for (const ReplayGraph::Rank &rank : graph.ranks) {
        const Timeline &timeline = *rank.timeline;
        const std::vector<float> costsNs = costsByLabel(timeline, recordsShapes);
        const auto addLane = [&](const Lane &lane, const ReplayGraph::Chain &chain) {
            ReplayGraph::NodeId node = chain.first;
            for (const TimelineEvent &event : lane.events) {
                while (node < chain.end && graph.nodes[node].timeNs <= event.startNs + rank.shiftNs)
                    ++node;
                if (node == chain.end)
                    break;
                // The profiler works inside a launch, which has work of its own too.
                m_costsNs[node] += event.link != EventId::None && costsNs[event.label] == 0
                                       ? float(std::min(launchNs, double(event.durationNs) / 2))
                                       : costsNs[event.label];
            }
        };
        for (const ReplayGraph::Chain &chain : rank.chains) {
            for (const size_t lane : chain.lanes)
                addLane(timeline.lanes[lane], chain);
        }
        for (const Lane &lane : timeline.lanes) {
            if (lane.kind == Lane::Kind::Counter && lane.unit == Unit::Bytes
                && !rank.chains.empty())
                addLane(lane, rank.chains.front());
        }
    }
}

std::vector<float> ProfilerOverhead::sharesWithoutProfiler(double scale) const
{
    // The calibration's programs were at most three times as slow under the profiler.
    const double leastShare = std::pow(1.0 / 3, scale);
    std::vector<float> shares(m_costsNs.size(), 1);
    for (size_t node = 1; node < shares.size(); ++node) {
        const qint64 lengthNs = m_graph.nodes[node].timeNs - m_graph.nodes[node - 1].timeNs;
        if (m_costsNs[node] > 0 && lengthNs > 0)
            shares[node] =
                float(std::max(leastShare, 1 - scale * m_costsNs[node] / double(lengthNs)));
    }
    return shares;
}

} // namespace Layerscope
