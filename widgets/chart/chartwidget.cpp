#include "chartwidget.h"

#include <QAction>
#include <QApplication>
#include <QFrame>
#include <QMouseEvent>
#include <QToolTip>

namespace Layerscope {
namespace {

constexpr double zoomStep = 0.8;
constexpr double panStep = 40;

} // namespace

ChartWidget::ChartWidget(QWidget *parent)
    : ChartView(parent)
    , m_plot({}, this)
    , m_focusFrame(new QFrame(this))
    , m_reset(new QAction(tr("Reset Zoom"), this))
{
    m_plot.widget()->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot.widget()->setFocusPolicy(Qt::NoFocus);
    m_focusFrame->setFrameShape(QFrame::Box);
    m_focusFrame->setForegroundRole(QPalette::Highlight);
    m_focusFrame->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_focusFrame->raise();
    m_focusFrame->hide();
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setAccessibleName(tr("Chart"));

    m_reset->setShortcut(Qt::Key_Home);
    m_reset->setShortcutContext(Qt::WidgetShortcut);
    addAction(m_reset);
    connect(m_reset, &QAction::triggered, this, [this] { setZoom(std::nullopt); });
    updateResetAction();
}

void ChartWidget::setSpec(const ChartSpec &spec)
{
    m_plot.setSpec(spec);
    setAccessibleDescription(spec.caption.headline);
    updateResetAction();
}

void ChartWidget::setSelection(const QList<int> &rows, const LayerSet &layers)
{
    const QSet<int> marked(rows.begin(), rows.end());
    m_plot.setSelection({marked, layers});

    const ChartSpec &spec = m_plot.spec();
    const Range inView = m_plot.viewport().y;
    std::optional<QPointF> hidden;
    for (qsizetype series = 0; series < spec.series.size() && !spec.y.categories.isEmpty();
         ++series) {
        for (qsizetype index = 0; index < spec.series[series].points.size(); ++index) {
            const ChartPoint &point = spec.series[series].points[index];
            if (!marked.contains(point.row))
                continue;
            if (point.y > inView.lower && point.y < inView.upper)
                return;
            hidden = hidden.value_or(m_plot.positionOf(series, index));
        }
    }
    if (hidden)
        m_plot.pan({0, height() / 2.0 - hidden->y()});
    updateResetAction();
}

bool ChartWidget::event(QEvent *event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        m_focusFrame->setVisible(event->type() == QEvent::FocusIn
                                 && static_cast<QFocusEvent *>(event)->reason()
                                        != Qt::MouseFocusReason);
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const ChartPoint *point = m_plot.marks().pointAt(help->pos());
    QString text = point ? point->toolTip : m_plot.bands().toolTipAt(help->pos());
    if (const auto number = m_plot.marks().cloudPointAt(help->pos()))
        text = m_plot.spec().cloud.toolTip(*number);
    QToolTip::showText(help->globalPos(), plainToolTip(text), this);
    return true;
}

void ChartWidget::resizeEvent(QResizeEvent *)
{
    m_plot.widget()->resize(size());
    m_focusFrame->resize(size());
}

void ChartWidget::mousePressEvent(QMouseEvent *event)
{
    m_lastMouse = event->position();
    m_isDragging = false;
}

void ChartWidget::mouseMoveEvent(QMouseEvent *event)
{
    const QPointF moved = event->position() - m_lastMouse;
    if (!event->buttons().testFlag(Qt::LeftButton)
        || (!m_isDragging && moved.manhattanLength() < QApplication::startDragDistance()))
        return;
    m_isDragging = true;
    m_lastMouse = event->position();
    m_plot.pan(moved);
    updateResetAction();
}

void ChartWidget::mouseReleaseEvent(QMouseEvent *event)
{
    if (m_isDragging || event->button() != Qt::LeftButton)
        return;
    if (const ChartPoint *point = m_plot.marks().pointAt(event->position()))
        emit picked(LayerSet(point->layers));
    else if (const auto number = m_plot.marks().cloudPointAt(event->position()))
        emit cloudPicked(*number);
    else if (const ChartBands::Slice *slice = m_plot.bands().sliceAt(event->position()))
        emit slicePicked(slice->number);
}

void ChartWidget::mouseDoubleClickEvent(QMouseEvent *event)
{
    m_isDragging = true; // So that the release picks nothing in the new view.
    const ChartPoint *point = m_plot.marks().pointAt(event->position());
    const ChartPoint *block = m_plot.spec().isIcicle() ? point : nullptr;
    if (point && !block && point->layers.run != RunId::None) {
        emit picked(LayerSet(point->layers));
        emit activated();
        return;
    }
    m_plot.setZoom(
        block && block->y > 0
            ? std::optional(Viewport{{block->start, block->start + block->x}, m_plot.viewport().y})
            : std::nullopt);
    updateResetAction();
}

void ChartWidget::wheelEvent(QWheelEvent *event)
{
    const double steps = event->angleDelta().y() / double(QWheelEvent::DefaultDeltasPerStep);
    if (m_plot.spec().y.categories.isEmpty() || event->modifiers().testFlag(Qt::ControlModifier))
        m_plot.zoomAround(event->position(), std::pow(zoomStep, steps));
    else
        m_plot.pan({0, steps * panStep});
    updateResetAction();
}

void ChartWidget::keyPressEvent(QKeyEvent *event)
{
    switch (event->key()) {
    case Qt::Key_Left: m_plot.pan({panStep, 0}); break;
    case Qt::Key_Right: m_plot.pan({-panStep, 0}); break;
    case Qt::Key_Up: m_plot.pan({0, panStep}); break;
    case Qt::Key_Down: m_plot.pan({0, -panStep}); break;
    case Qt::Key_Equal:
    case Qt::Key_Plus: m_plot.zoomAround(rect().center(), zoomStep); break;
    case Qt::Key_Minus: m_plot.zoomAround(rect().center(), 1 / zoomStep); break;
    default: QWidget::keyPressEvent(event);
    }
    updateResetAction();
}

void ChartWidget::setZoom(const std::optional<Viewport> &zoom)
{
    m_plot.setZoom(zoom);
    updateResetAction();
}

void ChartWidget::updateResetAction()
{
    m_reset->setEnabled(m_plot.zoom().has_value());
}

} // namespace Layerscope
