#pragma once

#include "chartspec.h"

#include <QFontMetrics>
#include <QRect>
#include <QSet>

namespace Layerscope {

// Where the parts of a timeline lie: the names at the left, and beside them the overview, the ruler
// and the lanes. Pinned lanes stay at the top while the others scroll.
class TimelineLayout
{
public:
    struct Track
    {
        std::vector<size_t> lanes; // Several only where quiet streams are folded into one row.
        QString title;
        int top = 0; // Below the top of the lanes, before scrolling.
        int rows = 1; // Those that are shown.
        int rowHeight = 0;
        bool isPinned = false;
        bool isFolded = false;
        bool canFold = false;

        int bottom() const { return top + rows * rowHeight; }
    };

    TimelineLayout() = default;
    // Python's lanes and quiet streams start folded and the others open; `toggled` are the other
    // way. The first of some quiet streams stands for them all.
    TimelineLayout(const ChartTimeline &scene, const QFontMetrics &metrics, QRect area,
                   const QSet<size_t> &toggled = {},
                   int mostRows = std::numeric_limits<int>::max());

    // Leaves out the lanes that do not fit, and gives their number.
    qsizetype cutToArea();
    int lanesHeight() const { return tracks.empty() ? 0 : tracks.back().bottom() + gap; }
    int neededHeight() const { return lanes.top() - overview.top() + lanesHeight(); }
    // These two count in the widget.
    int topOf(const Track &track, int scrollY) const
    {
        return lanes.top() + track.top - (track.isPinned ? 0 : scrollY);
    }
    // Null between the lanes.
    const Track *trackAt(int y, int scrollY) const;
    // Null if the lane is not shown.
    const Track *trackOf(size_t lane) const;

    static constexpr int gap = 4;
    QRect names;
    QRect overview;
    QRect ruler;
    QRect markers; // Of no height without any.
    QRect lanes;
    int pinnedHeight = 0;
    std::vector<Track> tracks;
};

// Maps a window of time to the width of a rectangle.
struct TimeScale
{
    TimeSpan window;
    QRect rect;

    double nsPerPixel() const
    {
        return double(std::max<qint64>(window.lengthNs(), 1)) / std::max(rect.width(), 1);
    }
    double xOf(qint64 timeNs) const
    {
        return rect.left() + double(timeNs - window.startNs) / nsPerPixel();
    }
    double clampedXOf(qint64 timeNs) const
    {
        return std::clamp<double>(xOf(timeNs), rect.left(),
                                  rect.left() + std::max(rect.width(), 0));
    }
    qint64 timeAt(double x) const
    {
        return window.startNs
               + qRound64(std::clamp<double>(x - rect.left(), 0, std::max(rect.width(), 0))
                          * nsPerPixel());
    }
};

} // namespace Layerscope
