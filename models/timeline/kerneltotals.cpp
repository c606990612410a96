#include "kerneltotals.h"

#include <QSet>

#include <cmath>

namespace Layerscope {

std::optional<double> KernelTotal::spreadS() const
{
    if (calls < 2 || std::isnan(squaresS2))
        return std::nullopt;
    return std::sqrt(std::max(squaresS2 - timeS * timeS / double(calls), 0.0) / double(calls - 1));
}

KernelTotal &KernelTotal::operator+=(const KernelTotal &other)
{
    if (calls == 0 || other.longestS > longestS) {
        longestS = other.longestS;
        longest = other.longest;
    }
    calls += other.calls;
    timeS += other.timeS;
    squaresS2 += other.squaresS2;
    shortestS = std::min(shortestS, other.shortestS);
    perIterationS += other.perIterationS;
    if (!other.layers.isEmpty())
        layers += other.layers;
    return *this;
}

std::vector<KernelTotal> kernelTotals(const Timeline &timeline, int iterations)
{
    std::vector<KernelTotal> totals;
    std::vector<int> totalOfLabel(timeline.labels.size(), -1);
    QSet<std::pair<quint32, qint32>> seen; // Label and layer.
    KernelTotal call{.calls = 1};
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind != Lane::Kind::Stream)
            continue;
        for (const TimelineEvent &event : lane.events) {
            if (totalOfLabel[event.label] < 0) {
                totalOfLabel[event.label] = int(totals.size());
                totals.push_back({timeline.labelOf(event)});
            }
            call.longest = event.span();
            call.timeS = call.shortestS = call.longestS = event.span().seconds();
            call.squaresS2 = call.timeS * call.timeS;
            call.perIterationS = event.layer < 0 ? 0 : call.timeS / iterations;
            KernelTotal &total = totals[totalOfLabel[event.label]] += call;
            if (event.layer >= 0 && !seen.contains({event.label, event.layer})) {
                seen.insert({event.label, event.layer});
                total.layers += event.layer;
            }
        }
    }
    return totals;
}

} // namespace Layerscope
