#include "timelinelayout.h"

#include "tr.h"

namespace Layerscope {
namespace {

using Track = TimelineLayout::Track;

// Without their places.
std::vector<Track> tracksOf(const ChartTimeline &scene, const QSet<size_t> &toggled, int line,
                            int mostRows)
{
    const std::vector<Lane> &lanes = scene.events->lanes;
    std::vector<Track> tracks;
    for (auto first = scene.lanes.begin(); first != scene.lanes.end();) {
        const Lane &lane = lanes[first->lane];
        const auto quietEnd = std::find_if(first, scene.lanes.end(), [&](const ShownLane &other) {
            return !other.isQuiet || lanes[other.lane].stacked != lane.stacked
                   || lanes[other.lane].gpu != lane.gpu;
        });
        const bool isGroup = quietEnd - first > 1;
        if (isGroup && !toggled.contains(first->lane)) {
            Track &track = tracks.emplace_back(
                Track{.title = Tr::tr("%Ln quiet stream(s)", nullptr, quietEnd - first),
                      .rowHeight = line,
                      .isFolded = true,
                      .canFold = true});
            for (; first != quietEnd; ++first)
                track.lanes.push_back(first->lane);
            continue;
        }
        for (const auto start = first, end = isGroup ? quietEnd : first + 1; first != end;
             ++first) {
            const Lane &own = lanes[first->lane];
            const bool isFolded =
                !isGroup && (own.kind == Lane::Kind::Python) != toggled.contains(first->lane);
            tracks.push_back({{first->lane},
                              own.title(),
                              0,
                              std::clamp(int(own.rows.size()), 1, isFolded ? 1 : mostRows),
                              own.kind == Lane::Kind::Counter ? 2 * line : line,
                              first->isPinned,
                              isFolded,
                              isGroup ? first == start : own.rows.size() > 1});
        }
    }
    return tracks;
}

} // namespace

TimelineLayout::TimelineLayout(const ChartTimeline &scene, const QFontMetrics &metrics, QRect area,
                               const QSet<size_t> &toggled, int mostRows)
{
    const int line = metrics.height() + 2;
    tracks = tracksOf(scene, toggled, line, mostRows);
    int namesWidth = 7 * line;
    int top = gap;
    for (Track &track : tracks) {
        track.top = top;
        top = track.bottom() + gap;
        // The others must keep some room.
        track.isPinned = track.isPinned && top < area.height() / 2;
        pinnedHeight = track.isPinned ? top - gap / 2 : pinnedHeight;
        namesWidth = std::max(namesWidth, metrics.horizontalAdvance(track.title) + line + gap);
    }
    namesWidth = std::min(namesWidth, area.width() / 5);
    const QRect right = area.adjusted(namesWidth, 0, 0, 0);
    overview = {right.left(), right.top(), right.width(), 2 * line};
    ruler = {right.left(), overview.bottom() + 1 + gap, right.width(), line};
    markers = {right.left(), ruler.bottom() + 1, right.width(), scene.markers.isEmpty() ? 0 : line};
    lanes = {QPoint(right.left(), markers.bottom() + 1), right.bottomRight()};
    names = {area.left(), lanes.top(), namesWidth, lanes.height()};
}

qsizetype TimelineLayout::cutToArea()
{
    return qsizetype(std::erase_if(
        tracks, [this](const Track &track) { return track.bottom() > lanes.height(); }));
}

const Track *TimelineLayout::trackAt(int y, int scrollY) const
{
    y -= lanes.top();
    if (y < 0)
        return nullptr;
    y += y < pinnedHeight ? 0 : scrollY;
    const auto found = std::ranges::upper_bound(tracks, y, {}, &Track::bottom);
    return found != tracks.end() && found->top <= y ? &*found : nullptr;
}

const Track *TimelineLayout::trackOf(size_t lane) const
{
    const auto found = std::ranges::find_if(
        tracks, [=](const Track &track) { return std::ranges::count(track.lanes, lane) > 0; });
    return found == tracks.end() ? nullptr : &*found;
}

} // namespace Layerscope
