#include "stackedtimeline.h"

#include "tr.h"

namespace Layerscope {

std::shared_ptr<const Timeline> stackTimelines(const std::vector<StackedRank> &ranks)
{
    Timeline stack{.span = ranks.front().timeline->span};
    quint32 nextId = 0;
    for (const auto &[rank, timeline, shiftNs] : ranks) {
        const auto firstLabel = quint32(stack.labels.size());
        const quint32 firstId = nextId;
        stack.labels.insert(stack.labels.end(), timeline->labels.begin(), timeline->labels.end());
        stack.span =
            stack.span.united({timeline->span.startNs + shiftNs, timeline->span.endNs + shiftNs});
        for (const auto &[kind, from, to] : timeline->edges)
            stack.edges.push_back(
                {kind, EventId(quint32(from) + firstId), EventId(quint32(to) + firstId)});
        for (Lane lane : timeline->lanes) {
            // Each rank has its own GPU, whose number says no more than the rank.
            lane.name = Tr::tr("rank %1: %2")
                            .arg(rank)
                            .arg(lane.name.remove(Tr::tr("GPU %1 ").arg(lane.gpu)));
            lane.stacked = rank;
            lane.firstId = std::exchange(nextId, nextId + lane.events.size());
            for (TimelineEvent &event : lane.events) {
                event.startNs += shiftNs;
                event.label += firstLabel;
                event.layer = timeline == ranks.front().timeline ? event.layer : -1;
                if (event.link != EventId::None)
                    event.link = EventId(quint32(event.link) + firstId);
            }
            lane.rows.clear();
            lane.arrangeRows();
            stack.lanes.push_back(std::move(lane));
        }
    }
    return std::make_shared<const Timeline>(std::move(stack));
}

} // namespace Layerscope
