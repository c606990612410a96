#pragma once

#include "chartview.h"
#include "plot.h"

class QFrame;

namespace Layerscope {

// A chart on screen. Dragging pans; the wheel zooms, or scrolls a bar chart unless Ctrl is held;
// a double click goes to a mark, zooms to the block of an icicle, or else resets.
class ChartWidget : public ChartView
{
    Q_OBJECT

public:
    explicit ChartWidget(QWidget *parent = nullptr);

    const Plot &plot() const { return m_plot; }
    const ChartSpec &spec() const override { return m_plot.spec(); }
    void setSpec(const ChartSpec &spec) override;
    std::optional<Viewport> zoom() const override { return m_plot.zoom(); }
    void setZoom(const std::optional<Viewport> &zoom) override;
    void setSelection(const QList<int> &rows, const LayerSet &layers) override;

signals:
    void cloudPicked(qint64 number);
    void slicePicked(qint64 number);

protected:
    bool event(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void updateResetAction();

    Plot m_plot;
    QFrame *m_focusFrame;
    QAction *m_reset;
    QPointF m_lastMouse;
    bool m_isDragging = false;
};

} // namespace Layerscope
