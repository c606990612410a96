#pragma once

#include "timeline.h"

#include <QFontMetrics>
#include <QRect>
#include <QSet>

namespace Layerscope {

// Where the parts of a timeline lie: the names at the left, and beside them the overview, the ruler
// and the lanes. The GPU's lanes come first, since the host's may be very deep.
class TimelineLayout
{
public:
    struct Track
    {
        size_t lane = 0;
        int top = 0; // Below the top of the lanes, before scrolling.
        int rows = 1; // Those that are shown.
        int rowHeight = 0;

        int bottom() const { return top + rows * rowHeight; }
    };

    TimelineLayout() = default;
    // Python's lanes start folded to one row and the others open; `toggled` are the other way.
    TimelineLayout(const Timeline &timeline, const QFontMetrics &metrics, QRect area,
                   const QSet<size_t> &toggled = {},
                   int mostRows = std::numeric_limits<int>::max());

    // Leaves out the lanes that do not fit, and gives their number.
    qsizetype cutToArea();
    int lanesHeight() const { return tracks.empty() ? 0 : tracks.back().bottom() + gap; }
    int neededHeight() const { return lanes.top() - overview.top() + lanesHeight(); }
    // `y` counts from the top of the lanes. Null between them.
    const Track *trackAt(int y) const;
    static QString titleOf(const Lane &lane);

    static constexpr int gap = 4;
    QRect names;
    QRect overview;
    QRect ruler;
    QRect lanes;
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
