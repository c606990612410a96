#pragma once

#include "chartframe.h"
#include "chartview.h"
#include "eventsearch.h"
#include "timelinepainter.h"

class QScrollBar;

namespace Layerscope {

// A timeline on screen. The wheel and W and S zoom; A, D and the middle button pan; dragging
// measures a range.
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

    // Goes round at either end.
    void showMatch(Direction direction);
    const TimelineState &state() const { return m_state; }
    QRectF rectOf(EventId id) const { return m_painter->rectOf(id, m_layout, m_state); }

signals:
    // Since the recording began. Empty for none.
    void rangeMeasured(Layerscope::TimeSpan offsets);
    void stepPicked(int number);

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
    void click(QPoint position);
    int stepAt(QPoint position) const;
    QString toolTipAt(QPoint position) const;

    ChartSpec m_spec;
    ChartFrame m_legend;
    std::optional<TimelinePainter> m_painter; // Nothing without a timeline.
    TimelineLayout m_layout;
    TimelineState m_state;
    QSet<size_t> m_toggledLanes;
    LayerSet m_selection; // As last shown or picked.
    QScrollBar *m_scrollBar;
    QPoint m_pressedAt;
    QPoint m_lastMouse;
    bool m_isDragging = false;
    bool m_awaitsOwnRange = false; // One that was dragged is in view already.
};

} // namespace Layerscope
