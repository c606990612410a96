#include "timelinelayout.h"

#include "tr.h"

#include <numeric>

namespace Layerscope {
namespace {

std::vector<size_t> drawingOrder(const Timeline &timeline)
{
    std::vector<size_t> order(timeline.lanes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) {
        const Lane &lane = timeline.lanes[index];
        const qint64 within = lane.kind == Lane::Kind::Stream || lane.events.empty()
                                  ? -std::ssize(lane.events)
                                  : lane.events.front().startNs;
        return std::tuple(lane.kind > Lane::Kind::Stream, lane.stacked, lane.gpu, lane.kind,
                          within);
    });
    return order;
}

} // namespace

TimelineLayout::TimelineLayout(const Timeline &timeline, const QFontMetrics &metrics, QRect area,
                               const QSet<size_t> &toggled, int mostRows)
{
    const int line = metrics.height() + 2;
    int namesWidth = 5 * line;
    int top = gap;
    for (const size_t index : drawingOrder(timeline)) {
        const Lane &lane = timeline.lanes[index];
        if (lane.events.empty() && lane.kind != Lane::Kind::Idle)
            continue;
        const bool isFolded = (lane.kind == Lane::Kind::Python) != toggled.contains(index);
        tracks.push_back({index, top, std::clamp(int(lane.rows.size()), 1, isFolded ? 1 : mostRows),
                          lane.kind == Lane::Kind::Counter ? 2 * line : line});
        top = tracks.back().bottom() + gap;
        namesWidth = std::max(namesWidth, metrics.horizontalAdvance(titleOf(lane)) + line + gap);
    }
    namesWidth = std::min(namesWidth, area.width() / 5);
    const QRect right = area.adjusted(namesWidth, 0, 0, 0);
    overview = {right.left(), right.top(), right.width(), 2 * line};
    ruler = {right.left(), overview.bottom() + 1 + gap, right.width(), line};
    lanes = {QPoint(right.left(), ruler.bottom() + 1), right.bottomRight()};
    names = {area.left(), lanes.top(), namesWidth, lanes.height()};
}

qsizetype TimelineLayout::cutToArea()
{
    return qsizetype(std::erase_if(
        tracks, [this](const Track &track) { return track.bottom() > lanes.height(); }));
}

const TimelineLayout::Track *TimelineLayout::trackAt(int y) const
{
    const auto found = std::ranges::upper_bound(tracks, y, {}, &Track::bottom);
    return found != tracks.end() && found->top <= y ? &*found : nullptr;
}

QString TimelineLayout::titleOf(const Lane &lane)
{
    return lane.kind == Lane::Kind::Python ? Tr::tr("Python, %1").arg(lane.name) : lane.name;
}

} // namespace Layerscope
