#include "timeline.h"

namespace Layerscope {

QStringList Timeline::gpus() const
{
    QStringList names;
    for (const Lane &lane : lanes) {
        if (lane.kind == Lane::Kind::Stream && !lane.events.empty())
            names += lane.gpu;
    }
    names.removeDuplicates();
    std::ranges::sort(names, {}, [](const QString &name) { return std::pair(name.size(), name); });
    return names;
}

QList<EventId> Timeline::stackAround(const Lane &lane, TimeSpan span)
{
    QList<EventId> stack;
    for (const Lane::Row &row : lane.rows) {
        const auto next =
            std::ranges::upper_bound(row.positions, span.startNs, {}, [&](quint32 position) {
                return lane.events[position].startNs;
            });
        if (next != row.positions.begin() && lane.events[*(next - 1)].endNs() >= span.endNs)
            stack += lane.idAt(*(next - 1));
    }
    std::ranges::sort(stack);
    return stack;
}

} // namespace Layerscope
