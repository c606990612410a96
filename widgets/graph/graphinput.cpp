// How a GraphWidget takes the mouse and the keys.

#include "graphwidget.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace Layerscope {

bool GraphWidget::event(QEvent *event)
{
    switch (event->type()) {
    case QEvent::Resize:
    case QEvent::FontChange:
    case QEvent::PaletteChange:
        arrange();
        if (m_spec.graph && m_isMoved)
            moveTo(m_corner, m_zoom);
        else if (m_spec.graph)
            showStart();
        break;
    case QEvent::ToolTip: {
        const auto *help = static_cast<QHelpEvent *>(event);
        const int box = boxAt(help->pos());
        QToolTip::showText(help->globalPos(),
                           plainToolTip(box < 0 ? QString() : boxes()[box].toolTip), this);
        return true;
    }
    default: break;
    }
    return ChartView::event(event);
}

int GraphWidget::boxAt(QPointF position) const
{
    if (!m_spec.graph || !m_canvas.contains(position.toPoint()))
        return -1;
    const QPointF point = fromScene().inverted().map(position);
    int box = int(boxes().size()) - 1;
    while (box >= 0 && !boxes()[box].rect.contains(point))
        --box;
    return box;
}

void GraphWidget::mousePressEvent(QMouseEvent *event)
{
    m_pressedAt = m_lastMouse = event->pos();
    m_isDragging = false;
}

void GraphWidget::mouseMoveEvent(QMouseEvent *event)
{
    m_isDragging =
        m_isDragging
        || (event->pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (m_spec.graph && m_isDragging)
        moveTo(m_corner - QPointF(event->pos() - std::exchange(m_lastMouse, event->pos())) / m_zoom,
               m_zoom);
}

void GraphWidget::mouseReleaseEvent(QMouseEvent *event)
{
    if (m_spec.graph && !m_isDragging && event->button() == Qt::LeftButton)
        pick(boxAt(event->position()));
}

void GraphWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    m_isDragging = true; // The release that follows is no click.
    toggle(boxAt(event->position()));
}

void GraphWidget::wheelEvent(QWheelEvent *event)
{
    if (!m_spec.graph)
        return;
    const QPointF turned = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomAround(event->position(),
                   std::pow(1.25, turned.y() / int(QWheelEvent::DefaultDeltasPerStep)));
    else
        moveTo(m_corner
                   - (event->modifiers().testFlag(Qt::ShiftModifier) ? turned.transposed() : turned)
                         / m_zoom,
               m_zoom);
}

void GraphWidget::keyPressEvent(QKeyEvent *event)
{
    const auto isPart = [](const GraphBox &box) { return box.row >= 0; };
    const QSizeF page = 0.8 * areaInView().size();
    switch (m_spec.graph ? event->key() : 0) {
    case Qt::Key_Down: pickNext(1, isPart); break;
    case Qt::Key_Up: pickNext(-1, isPart); break;
    case Qt::Key_Left: moveTo(m_corner - QPointF(page.width() / 4, 0), m_zoom); break;
    case Qt::Key_Right: moveTo(m_corner + QPointF(page.width() / 4, 0), m_zoom); break;
    case Qt::Key_PageUp: moveTo(m_corner - QPointF(0, page.height()), m_zoom); break;
    case Qt::Key_PageDown: moveTo(m_corner + QPointF(0, page.height()), m_zoom); break;
    default: ChartView::keyPressEvent(event);
    }
}

} // namespace Layerscope
