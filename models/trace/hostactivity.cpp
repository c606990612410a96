#include "hostactivity.h"

namespace Layerscope {
namespace {

std::optional<IdleCause> causeOf(EventKind kind)
{
    switch (kind) {
    case EventKind::DataLoading: return IdleCause::DataLoading;
    case EventKind::Compiling: return IdleCause::Compiling;
    case EventKind::Synchronising: return IdleCause::Synchronising;
    case EventKind::Allocating: return IdleCause::Allocating;
    case EventKind::ApiCall:
    case EventKind::Operator: return IdleCause::Operators;
    default: return std::nullopt;
    }
}

} // namespace

HostActivity::HostActivity(const Timeline &timeline)
{
    for (const Lane &lane : timeline.lanes) {
        Stretches &stretches = m_lanes.emplace_back();
        if (lane.kind != Lane::Kind::Thread)
            continue;
        for (const TimelineEvent &event : lane.events) {
            if (const auto cause = causeOf(timeline.labelOf(event).kind))
                stretches.add(event.span(), int(*cause));
        }
        stretches.close();
    }
}

void HostActivity::explain(TimeSpan span, size_t lane, size_t otherLane, Split &split) const
{
    const auto explainRest = [&](TimeSpan rest) {
        if (lane == otherLane)
            split[IdleCause::Python] += rest.seconds();
        else if (!rest.isEmpty())
            explain(rest, otherLane, otherLane, split);
    };
    qint64 nowNs = span.startNs;
    for (const Stretches::Stretch &stretch : m_lanes[lane].around(span)) {
        const TimeSpan part = stretch.span.within(span);
        explainRest({std::exchange(nowNs, part.endNs), part.startNs});
        split[IdleCause(stretch.rank)] += part.seconds();
    }
    explainRest({nowNs, span.endNs});
}

} // namespace Layerscope
