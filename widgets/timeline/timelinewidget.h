#pragma once

#include "chartframe.h"
#include "chartview.h"
#include "eventsearch.h"
#include "timelinepainter.h"

class QScrollBar;

namespace Layerscope {

// A timeline on screen. The wheel and W and S zoom; A, D and the middle button pan; dragging
// measures a range, and dragging a name moves its lane.
class TimelineWidget : public ChartView
{
    Q_OBJECT

public:
    explicit TimelineWidget(QWidget *parent = nullptr);

    const ChartSpec &spec() const override { return m_spec; }
    void setSpec(const ChartSpec &spec) override;
    std::optional<Viewport> zoom() const override;
    void setZoom(const std::optional<Viewport> &zoom) override;
    void setSelection(const QList<int> &rows, const LayerSet &layers) override;

    // Of the search, or else among the events that the picked one came with. Goes round at either
    // end.
    void showMatch(Direction direction);
    bool hasMatches() const
    {
        return !m_spec.timeline.matches.empty() || !m_state.highlighted.empty();
    }
    const TimelineState &state() const { return m_state; }
    QRectF rectOf(EventId id) const { return m_painter->rectOf(id, m_layout, m_state); }
    const TimelineLayout &parts() const { return m_layout; }
    // It stands above the names of the lanes.
    void setCornerWidget(QWidget *widget);

signals:
    // Since the recording began. Empty for none.
    void rangeMeasured(Layerscope::TimeSpan offsets);
    void stepPicked(int number);
    void matchShown(qint64 number, qint64 count);
    // A new one has no spelling.
    void markerEdited(const Layerscope::ChartTimeline::Marker &marker);
    // These name lanes by their titles.
    void pinToggled(const QStringList &lanes);
    void lanesHidden(const QStringList &lanes);
    void lanesReordered(const QStringList &lanes);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    const Timeline &timeline() const { return *m_spec.timeline.events; }
    TimeScale scale() const { return {m_state.window, m_layout.lanes}; }
    void arrange();
    void setWindow(TimeSpan window);
    void zoomAround(double x, double factor);
    void pan(double pixels);
    void showSpan(TimeSpan span, double margin);
    void reveal(EventId id);
    void showLayers();
    void pick(EventId id);
    void goTo(EventId id);
    void setPicked(EventId id);
    void showNextFellow(Direction direction);
    void toggleLane(size_t lane);
    void click(QPoint position);
    int stepAt(QPoint position) const;
    QString toolTipAt(QPoint position) const;

    // In timelineactions.cpp.
    void createActions();
    QAction *addCommand(const QString &name, const QString &text, const QKeySequence &keys,
                        const std::function<void()> &act);
    void addSeparator();
    void follow(const QList<Direction> &directions, const std::function<bool(Edge::Kind)> &kinds);
    void showMarker(Direction direction);
    QStringList titlesOf(const TimelineLayout::Track &track) const;
    void moveTrack(const TimelineLayout::Track &track, qsizetype place);

    ChartSpec m_spec;
    ChartFrame m_legend;
    std::optional<TimelinePainter> m_painter; // Nothing without a timeline.
    TimelineLayout m_layout;
    TimelineState m_state;
    QSet<size_t> m_toggledLanes;
    LayerSet m_selection; // As last shown or picked.
    std::optional<size_t> m_currentLane; // As last clicked.
    qsizetype m_shownMarker = -1;
    QScrollBar *m_scrollBar;
    QWidget *m_corner = nullptr;
    QPoint m_pressedAt;
    QPoint m_lastMouse;
    bool m_isDragging = false;
    bool m_awaitsOwnRange = false; // One that was dragged is in view already.
};

} // namespace Layerscope
