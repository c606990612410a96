#include "kerneltotals.h"

#include "quantity.h"

#include <QSet>

#include <cmath>

namespace Layerscope {

std::optional<double> KernelTotal::spreadS() const
{
    if (calls < 2 || std::isnan(deviationsS2))
        return std::nullopt;
    return spreadOf(deviationsS2, calls, timeS / double(calls));
}

KernelTotal &KernelTotal::operator+=(const KernelTotal &other)
{
    if (calls == 0 || other.longestS > longestS) {
        longestS = other.longestS;
        longest = other.longest;
    }
    deviationsS2 += other.deviationsS2;
    if (calls > 0 && other.calls > 0) {
        const double apartS = timeS / double(calls) - other.timeS / double(other.calls);
        deviationsS2 +=
            apartS * apartS * double(calls) * double(other.calls) / double(calls + other.calls);
    }
    calls += other.calls;
    timeS += other.timeS;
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
