// How a TimelineWidget takes the mouse and the keys.

#include "eventinspection.h"
#include "stepwording.h"
#include "timelinesummary.h"
#include "timelinewidget.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace Layerscope {

constexpr double timelineZoomStep = 0.75;

bool TimelineWidget::event(QEvent *event)
{
    switch (event->type()) {
    case QEvent::Resize:
    case QEvent::FontChange:
    case QEvent::PaletteChange: arrange(); break;
    case QEvent::ToolTip: {
        const auto *help = static_cast<QHelpEvent *>(event);
        QToolTip::showText(help->globalPos(),
                           plainToolTip(m_painter ? toolTipAt(help->pos()) : QString()), this);
        return true;
    }
    default: break;
    }
    return ChartView::event(event);
}

// From 1; 0 for none.
int TimelineWidget::stepAt(QPoint position) const
{
    const std::vector<Step> &steps = m_spec.timeline.run.trace()->steps;
    const qint64 timeNs = TimeScale{timeline().span, m_layout.overview}.timeAt(position.x());
    const auto found = std::ranges::find_if(steps, [=](const Step &step) {
        return step.span.startNs <= timeNs && timeNs < step.span.endNs;
    });
    return found == steps.end() || !m_layout.overview.contains(position)
               ? 0
               : int(found - steps.begin()) + 1;
}

QString TimelineWidget::toolTipAt(QPoint position) const
{
    if (const int number = stepAt(position); number > 0) {
        const Step &step = m_spec.timeline.run.trace()->steps[number - 1];
        const QString text = step.name + ": " + formatTime(step.span.seconds());
        return step.split ? text + '\n' + describeSplit(*step.split) : text;
    }
    if (const auto *track = m_layout.trackAt(position.y(), m_state.scrollY);
        track && m_layout.names.contains(position))
        return titlesOf(*track).mid(0, 20).join(u'\n');
    if (const ChartTimeline::Marker *marker = m_painter->markerAt(position, m_layout, m_state))
        return marker->note;
    if (m_layout.ruler.contains(position))
        return tr("The wheel, W and S zoom; A and D pan; dragging measures a range.");
    const EventId event = m_painter->eventAt(position, m_layout, m_state);
    return event == EventId::None ? QString() : describeEvent(timeline(), event);
}

void TimelineWidget::mousePressEvent(QMouseEvent *event)
{
    m_pressedAt = m_lastMouse = event->pos();
    m_isDragging = false;
    if (const auto *track =
            m_painter ? m_layout.trackAt(event->pos().y(), m_state.scrollY) : nullptr)
        m_currentLane = track->lanes.front();
    // The context menu is about the event under the pointer.
    if (m_painter && event->button() == Qt::RightButton && m_layout.lanes.contains(event->pos()))
        click(event->pos());
}

void TimelineWidget::mouseMoveEvent(QMouseEvent *event)
{
    m_isDragging =
        m_isDragging
        || (event->pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (!m_painter || !m_isDragging)
        return;
    const QPoint moved = event->pos() - std::exchange(m_lastMouse, event->pos());
    if (event->buttons().testFlag(Qt::MiddleButton)
        || event->modifiers().testFlag(Qt::ShiftModifier)) {
        pan(-moved.x());
        m_scrollBar->setValue(m_state.scrollY - moved.y());
    } else if (m_layout.names.contains(m_pressedAt)) {
        const auto *target = m_layout.trackAt(event->pos().y(), m_state.scrollY);
        if (target && m_layout.trackAt(m_pressedAt.y(), m_state.scrollY))
            m_state.dropTrack = target - m_layout.tracks.data();
        update();
    } else if (m_layout.overview.contains(m_pressedAt)) {
        const TimeScale whole{timeline().span, m_layout.overview};
        const qint64 startNs = whole.timeAt(event->pos().x()) - m_state.window.lengthNs() / 2;
        setWindow({startNs, startNs + m_state.window.lengthNs()});
    } else if (event->buttons().testFlag(Qt::LeftButton)) {
        const auto [left, right] = std::minmax({m_pressedAt.x(), event->pos().x()});
        m_state.range = {scale().timeAt(left), scale().timeAt(right)};
        update();
    }
}

void TimelineWidget::mouseReleaseEvent(QMouseEvent *event)
{
    if (!m_painter || event->button() != Qt::LeftButton)
        return;
    const auto *dragged = m_layout.trackAt(m_pressedAt.y(), m_state.scrollY);
    if (const auto place = std::exchange(m_state.dropTrack, std::nullopt); place && dragged) {
        moveTrack(*dragged, *place);
        update();
    } else if (!m_isDragging) {
        click(event->pos());
    } else if (m_state.range != m_spec.timeline.range) {
        m_awaitsOwnRange = true;
        const qint64 originNs = timeline().span.startNs;
        emit rangeMeasured({m_state.range->startNs - originNs, m_state.range->endNs - originNs});
    }
}

void TimelineWidget::click(QPoint position)
{
    const auto *track = m_layout.trackAt(position.y(), m_state.scrollY);
    if (const int number = stepAt(position); number > 0) {
        showSpan(m_spec.timeline.run.trace()->steps[number - 1].span, 0.03);
        emit stepPicked(number);
    } else if (track && m_layout.names.contains(position)) {
        if (track->canFold)
            toggleLane(track->lanes.front());
    } else if (const ChartTimeline::Marker *marker =
                   m_painter->markerAt(position, m_layout, m_state)) {
        emit markerEdited(ChartTimeline::Marker(*marker));
    } else if (m_layout.lanes.contains(position)) {
        pick(m_painter->eventAt(position, m_layout, m_state));
    }
}

void TimelineWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (!m_painter || m_layout.names.contains(event->pos()))
        return;
    const EventId found = m_painter->eventAt(event->pos(), m_layout, m_state);
    if (found == EventId::None)
        setWindow(timeline().span);
    else
        showSpan(timeline().event(found).span(), 1);
    m_isDragging = true; // So that the release picks nothing in the new view.
}

void TimelineWidget::wheelEvent(QWheelEvent *event)
{
    if (!m_painter)
        return;
    const QPointF steps = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(steps.x()) > std::abs(steps.y()))
        pan(-(steps.x() + steps.y()) * width() / 10);
    else if (event->position().x() < m_layout.lanes.left())
        m_scrollBar->setValue(m_state.scrollY - qRound(steps.y() * 3 * m_scrollBar->singleStep()));
    else
        zoomAround(event->position().x(), std::pow(timelineZoomStep, steps.y()));
}

void TimelineWidget::keyPressEvent(QKeyEvent *event)
{
    const QPoint mouse = mapFromGlobal(QCursor::pos());
    const double x = m_layout.lanes.contains(mouse) ? mouse.x() : m_layout.lanes.center().x();
    switch (m_painter ? event->key() : 0) {
    case Qt::Key_W:
    case Qt::Key_Equal:
    case Qt::Key_Plus: zoomAround(x, timelineZoomStep); break;
    case Qt::Key_S:
    case Qt::Key_Minus: zoomAround(x, 1 / timelineZoomStep); break;
    case Qt::Key_A:
    case Qt::Key_Left: pan(-width() / 10.0); break;
    case Qt::Key_D:
    case Qt::Key_Right: pan(width() / 10.0); break;
    case Qt::Key_Up: m_scrollBar->triggerAction(QScrollBar::SliderSingleStepSub); break;
    case Qt::Key_Down: m_scrollBar->triggerAction(QScrollBar::SliderSingleStepAdd); break;
    case Qt::Key_PageUp: m_scrollBar->triggerAction(QScrollBar::SliderPageStepSub); break;
    case Qt::Key_PageDown: m_scrollBar->triggerAction(QScrollBar::SliderPageStepAdd); break;
    default: ChartView::keyPressEvent(event);
    }
}

} // namespace Layerscope
