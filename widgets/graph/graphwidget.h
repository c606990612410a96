#pragma once

#include "chartframe.h"
#include "chartview.h"
#include "graphscene.h"

#include <QSet>

namespace Layerscope {

class GraphMinimap;

// A graph on screen. The wheel and dragging move it, and with Ctrl the wheel zooms.
class GraphWidget : public ChartView
{
    Q_OBJECT

public:
    explicit GraphWidget(QWidget *parent = nullptr);

    const ChartSpec &spec() const override { return m_spec; }
    void setSpec(const ChartSpec &spec) override;
    std::optional<Viewport> zoom() const override;
    void setZoom(const std::optional<Viewport> &zoom) override;
    void setSelection(const QList<int> &rows, const LayerSet &layers) override;

    // Goes round at either end. `step` is 1 or -1.
    void showMatch(int step);
    // In the widget.
    QRectF rectOf(const GraphBox &box) const { return fromScene().mapRect(box.rect); }
    const QSet<int> &pickedBoxes() const { return m_picked; }

signals:
    void moduleToggled(const QString &path);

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
    const std::vector<GraphBox> &boxes() const { return m_spec.graph->boxes; }
    QTransform fromScene() const;
    QRectF areaInView() const { return fromScene().inverted().mapRect(QRectF(m_canvas)); }
    void arrange();
    void moveTo(QPointF corner, double zoom);
    void zoomAround(QPointF position, double factor);
    void showStart();
    void keepPlaceFrom(const GraphScene &before);
    void reveal(int box);
    // The innermost; -1 for none.
    int boxAt(QPointF position) const;
    void pick(int box);
    void pickNext(int step, const std::function<bool(const GraphBox &)> &isWanted);
    void toggle(int box);

    ChartSpec m_spec;
    ChartFrame m_legend;
    GraphMinimap *m_minimap;
    QRect m_canvas;
    QPointF m_corner; // Of the scene, at the canvas's top left.
    double m_zoom = 1;
    bool m_isMoved = false; // From where it starts.
    QSet<int> m_picked;
    LayerSet m_selection; // As last shown or picked.
    QString m_toggled; // The module that should stay in its place.
    QPoint m_pressedAt;
    QPoint m_lastMouse;
    bool m_isDragging = false;
};

} // namespace Layerscope
