#include "stackedtimeline.h"

#include "tr.h"
#include "weakcache.h"

namespace Layerscope {
namespace {

Timeline stacked(const std::vector<StackedRun> &runs)
{
    Timeline stack{.span = runs.front().timeline->span};
    quint32 nextId = 0;
    for (const auto &[name, timeline, shiftNs, place] : runs) {
        const auto firstLabel = quint32(stack.labels.size());
        const quint32 firstId = nextId;
        stack.labels.insert(stack.labels.end(), timeline->labels.begin(), timeline->labels.end());
        stack.span =
            stack.span.united({timeline->span.startNs + shiftNs, timeline->span.endNs + shiftNs});
        for (const auto &[kind, from, to] : timeline->edges)
            stack.edges.push_back(
                {kind, EventId(quint32(from) + firstId), EventId(quint32(to) + firstId)});
        const bool hasOneGpu = timeline->gpus().size() == 1;
        for (Lane lane : timeline->lanes) {
            // A run's only GPU needs no number.
            if (hasOneGpu)
                lane.name.remove(Tr::tr("GPU %1 ").arg(lane.gpu));
            lane.name = Tr::tr("%1: %2").arg(name, lane.name);
            lane.stacked = place;
            lane.firstId = std::exchange(nextId, nextId + lane.events.size());
            for (TimelineEvent &event : lane.events) {
                event.startNs += shiftNs;
                event.label += firstLabel;
                event.layer = timeline == runs.front().timeline ? event.layer : -1;
                if (event.link != EventId::None)
                    event.link = EventId(quint32(event.link) + firstId);
            }
            lane.rows.clear();
            lane.arrangeRows();
            stack.lanes.push_back(std::move(lane));
        }
    }
    return stack;
}

} // namespace

std::shared_ptr<const Timeline> stackTimelines(const std::vector<StackedRun> &runs)
{
    using Key = std::vector<std::tuple<QString, const Timeline *, qint64, int>>;
    static WeakCache<Key, std::pair<Timeline, std::vector<StackedRun>>> cache;
    Key key;
    for (const auto &[name, timeline, shiftNs, place] : runs)
        key.emplace_back(name, timeline.get(), shiftNs, place);
    const auto held = cache.get(key, [&] {
        return std::make_shared<const std::pair<Timeline, std::vector<StackedRun>>>(stacked(runs),
                                                                                    runs);
    });
    return {held, &held->first};
}

} // namespace Layerscope
