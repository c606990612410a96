#include "shownlanes.h"

#include "textfilter.h"

#include <map>

namespace Layerscope {
namespace {

// A straggler's collectives are short, and yet they are what one looks for.
std::vector<bool> quietStreams(const Timeline &timeline)
{
    std::vector<qint64> busyNs(timeline.lanes.size());
    std::vector<bool> communicates(timeline.lanes.size());
    std::map<std::pair<int, QString>, std::vector<size_t>> streamsOfGpus;
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        const Lane &lane = timeline.lanes[index];
        if (lane.kind != Lane::Kind::Stream || lane.rows.empty())
            continue;
        streamsOfGpus[{lane.stacked, lane.gpu}].push_back(index);
        lane.visit(lane.rows.front(), timeline.span, timeline.span.lengthNs(),
                   [&](const EventBundle &bundle) {
                       busyNs[index] += bundle.busyNs;
                       if (timeline.labelOf(lane.events[bundle.leading]).category
                           == KernelCategory::Communication)
                           communicates[index] = true;
                   });
    }
    std::vector<bool> quiet(timeline.lanes.size());
    for (auto &[gpu, streams] : streamsOfGpus) {
        const qint64 mostNs =
            busyNs[std::ranges::max(streams, {}, [&](size_t lane) { return busyNs[lane]; })];
        std::erase_if(streams, [&](size_t lane) {
            return communicates[lane] || busyNs[lane] >= mostNs / 50;
        });
        for (const size_t lane : streams)
            quiet[lane] = streams.size() > 1;
    }
    return quiet;
}

} // namespace

std::vector<ShownLane> shownLanes(const Timeline &timeline, const LaneChoices &choices)
{
    const TextFilter filter(choices.filter);
    const std::vector<bool> quiet = quietStreams(timeline);
    std::vector<ShownLane> shown;
    std::vector<size_t> places(timeline.lanes.size());
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        const Lane &lane = timeline.lanes[index];
        const QString title = lane.title();
        const bool isPinned = choices.pinned.contains(title);
        if ((lane.events.empty() && lane.kind != Lane::Kind::Idle) || choices.hidden.contains(title)
            || !(isPinned || filter.accepts({title})))
            continue;
        places[index] = size_t(choices.order.indexOf(title)); // The largest, if it is not there.
        shown.push_back({index, isPinned, quiet[index] && !isPinned && filter.isEmpty()});
    }
    std::ranges::stable_sort(shown, {}, [&](const ShownLane &one) {
        const Lane &lane = timeline.lanes[one.lane];
        const qint64 within = lane.kind == Lane::Kind::Stream || lane.events.empty()
                                  ? -std::ssize(lane.events)
                                  : lane.events.front().startNs;
        return std::tuple(!one.isPinned, places[one.lane], lane.kind > Lane::Kind::Stream,
                          lane.stacked, lane.gpu, lane.kind, one.isQuiet, within);
    });
    return shown;
}

std::vector<bool> laneMask(const Timeline &timeline, const std::vector<ShownLane> &shown)
{
    std::vector<bool> mask(timeline.lanes.size());
    for (const ShownLane &one : shown)
        mask[one.lane] = true;
    return mask;
}

} // namespace Layerscope
