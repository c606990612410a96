#pragma once

#include "chartlayout.h"
#include "rowpainter.h"

#include <QPixmap>

namespace Layerscope {

// What the user has made of a timeline on screen.
struct TimelineState
{
    TimeSpan window;
    int scrollY = 0;
    std::optional<TimeSpan> range;
    EventId picked = EventId::None;
    QSet<int> layers;
    std::vector<Edge> edges; // Of the picked event.
    std::vector<std::vector<TimeSpan>> highlighted; // By lane. Empty unless the rest is dimmed.
    std::optional<qsizetype> dropTrack; // Where the lane that is being dragged would go.
};

// Draws a timeline, on screen and into every export format.
class TimelinePainter
{
public:
    TimelinePainter(ChartTimeline scene, const QFont &font, const QPalette &palette);

    void paint(QPainter &painter, const TimelineLayout &layout, const TimelineState &state);
    // The longest there, where events are pooled. None if there is none.
    EventId eventAt(QPoint position, const TimelineLayout &layout,
                    const TimelineState &state) const;
    // It may lie outside the lanes. That of its lane's last shown row, if its own is folded away.
    QRectF rectOf(EventId id, const TimelineLayout &layout, const TimelineState &state) const;
    // Null if there is none.
    const ChartTimeline::Marker *markerAt(QPoint position, const TimelineLayout &layout,
                                          const TimelineState &state) const;

private:
    void paintSteps(QPainter &painter, const QRect &strip) const;
    const QPixmap &stepsOnScreen(QSize size, double pixelRatio);
    void paintOverview(QPainter &painter, const TimelineLayout &layout, const TimelineState &state);
    void paintRuler(QPainter &painter, const TimelineLayout &layout,
                    const TimelineState &state) const;
    QRectF rangeLabelRect(const TimelineLayout &layout, const TimelineState &state) const;
    void paintTrack(QPainter &painter, const TimelineLayout &layout,
                    const TimelineLayout::Track &track, const TimelineState &state);
    void paintTrackName(QPainter &painter, const TimelineLayout &layout,
                        const TimelineLayout::Track &track, int top) const;
    QRect flagOf(qsizetype marker, const TimelineLayout &layout, const TimelineState &state) const;
    void paintMarkers(QPainter &painter, const TimelineLayout &layout,
                      const TimelineState &state) const;
    void paintRange(QPainter &painter, const TimelineLayout &layout,
                    const TimelineState &state) const;
    void paintPick(QPainter &painter, const TimelineLayout &layout,
                   const TimelineState &state) const;

    const ChartTimeline m_scene;
    const Timeline &m_timeline;
    QFont m_font;
    QFontMetrics m_metrics;
    QPalette m_palette;
    RowPainter m_rows;
    QPixmap m_steps;
};

// A zoom counts seconds since the recording began, and pixels scrolled.
Viewport viewportOf(const Timeline &timeline, const TimelineState &state);
TimeSpan windowOf(const Timeline &timeline, const Viewport &zoom);
// Moved and cut so that it lies within the recording, and is not too short to draw.
TimeSpan boundedWindow(const Timeline &timeline, TimeSpan window);

} // namespace Layerscope
