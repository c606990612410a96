#include "graphwidget.h"

#include "graphminimap.h"
#include "graphpainter.h"

#include <QAction>
#include <QPainter>

namespace Layerscope {

GraphWidget::GraphWidget(QWidget *parent)
    : ChartView(parent)
    , m_minimap(new GraphMinimap(this))
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::WheelFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setAccessibleName(tr("Graph"));
    connect(m_minimap, &GraphMinimap::pointedAt, this, [this](QPointF position) {
        moveTo(m_corner + position - areaInView().center(), m_zoom);
    });
    const auto add = [this](const QString &text, Qt::Key key, const std::function<void()> &act) {
        addAction(text, key, this, [this, act] {
            if (m_spec.graph)
                act();
        })->setShortcutContext(Qt::WidgetShortcut);
    };
    add(tr("Open or Fold the Module"), Qt::Key_Return, [this] {
        if (m_picked.size() == 1)
            toggle(*m_picked.begin());
    });
    add(tr("Zoom In"), Qt::Key_Plus, [this] { zoomAround(m_canvas.center(), 1.25); });
    add(tr("Zoom Out"), Qt::Key_Minus, [this] { zoomAround(m_canvas.center(), 0.8); });
    add(tr("Show All"), Qt::Key_F, [this] { moveTo({}, 0); });
    add(tr("Reset Zoom"), Qt::Key_Home, [this] { showStart(); });
}

void GraphWidget::setSpec(const ChartSpec &spec)
{
    const std::shared_ptr<const GraphScene> before = std::exchange(m_spec, spec).graph;
    setAccessibleDescription(spec.caption.headline);
    m_minimap->setScene(spec.graph);
    m_picked.clear();
    arrange();
    if (spec.graph && before && before->run == spec.graph->run
        && (m_isMoved || !m_toggled.isEmpty()))
        keepPlaceFrom(*before);
    else if (spec.graph)
        showStart();
    m_toggled.clear();
}

// The module that was opened or folded stays where it was, or else the first box in view.
void GraphWidget::keepPlaceFrom(const GraphScene &before)
{
    const QRectF area = areaInView();
    const auto old = std::ranges::find_if(before.boxes, [&](const GraphBox &box) {
        return m_toggled.isEmpty() ? area.contains(box.rect.center())
                                   : box.isModule() && box.key == m_toggled;
    });
    const auto now = std::ranges::find_if(boxes(), [&](const GraphBox &box) {
        return old != before.boxes.end() && box.key == old->key
               && box.isModule() == old->isModule();
    });
    if (now == boxes().end()) {
        moveTo(m_corner, m_zoom);
        return;
    }
    const double below =
        std::max(old->rect.top() - area.top(), m_toggled.isEmpty() ? -area.height() : 0);
    moveTo({m_corner.x() + now->axisX - old->axisX, now->rect.top() - below}, m_zoom);
}

void GraphWidget::arrange()
{
    QFont small = font();
    small.setPixelSize(qRound(QFontInfo(small).pixelSize() * ChartStyle().smallText));
    m_legend = ChartFrame({.series = m_spec.series}, small, palette(), size(), {});
    const int stripWidth = 3 * fontMetrics().height();
    m_canvas = rect().adjusted(0, m_legend.margins().top() + 2, -stripWidth, 0);
    m_minimap->setGeometry(m_canvas.right() + 1, m_canvas.top(), stripWidth, m_canvas.height());
    update();
}

QTransform GraphWidget::fromScene() const
{
    return QTransform::fromTranslate(-m_corner.x(), -m_corner.y())
           * QTransform::fromScale(m_zoom, m_zoom)
           * QTransform::fromTranslate(m_canvas.left(), m_canvas.top());
}

// It zooms out no further than to the whole graph, and does not leave it.
void GraphWidget::moveTo(QPointF corner, double zoom)
{
    constexpr double largestZoom = 4;
    const QRectF &bounds = m_spec.graph->bounds;
    const QSizeF canvas = m_canvas.size().expandedTo({1, 1});
    m_zoom = std::clamp(
        zoom, std::min({canvas.width() / bounds.width(), canvas.height() / bounds.height(), 1.0}),
        largestZoom);
    const QSizeF spare = bounds.size() - canvas / m_zoom;
    m_corner = {spare.width() < 0
                    ? bounds.left() + spare.width() / 2
                    : std::clamp(corner.x(), bounds.left(), bounds.left() + spare.width()),
                std::clamp(corner.y(), bounds.top(), bounds.top() + std::max(spare.height(), 0.0))};
    m_isMoved = true;
    m_minimap->setAreaInView(areaInView());
    update();
}

void GraphWidget::zoomAround(QPointF position, double factor)
{
    const QPointF fixed = fromScene().inverted().map(position);
    moveTo(m_corner, m_zoom * factor);
    moveTo(fixed - (position - m_canvas.topLeft()) / m_zoom, m_zoom);
}

// At its top, and as small as can still be read if that shows more of it.
void GraphWidget::showStart()
{
    const QRectF &bounds = m_spec.graph->bounds;
    const double usual = QFontInfo(font()).pixelSize() / 12.0;
    const double fitting =
        std::min(m_canvas.width() / bounds.width(), m_canvas.height() / bounds.height());
    const double zoom = std::clamp(fitting, 0.8 * usual, usual);
    moveTo({-m_canvas.width() / zoom / 2, bounds.top()}, zoom);
    m_isMoved = false;
}

void GraphWidget::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_spec.graph)
        return;
    m_legend.paint(painter, {});
    painter.setClipRect(m_canvas);
    painter.setTransform(fromScene());
    GraphPainter(*m_spec.graph, font(), palette())
        .paint(painter, areaInView().marginsAdded(QMarginsF() + GraphBox::labelHeight), m_zoom,
               m_picked);
}

std::optional<Viewport> GraphWidget::zoom() const
{
    const QRectF area = areaInView();
    if (!m_spec.graph || !m_isMoved
        || area.marginsAdded(QMarginsF() + 1).contains(m_spec.graph->bounds))
        return std::nullopt;
    return Viewport{{area.left(), area.right()}, {area.top(), area.bottom()}};
}

void GraphWidget::setZoom(const std::optional<Viewport> &zoom)
{
    if (m_spec.graph && zoom)
        moveTo({zoom->x.lower, zoom->y.lower}, m_canvas.width() / (zoom->x.upper - zoom->x.lower));
    else if (m_spec.graph)
        showStart();
}

void GraphWidget::setSelection(const QList<int> &rows, const LayerSet &layers)
{
    const bool isNew = std::exchange(m_selection, layers) != layers;
    if (!m_spec.graph || (!isNew && !m_picked.isEmpty()))
        return;
    const QSet<int> wanted(rows.begin(), rows.end());
    m_picked.clear();
    for (int index = 0; index < std::ssize(boxes()); ++index) {
        if (wanted.contains(boxes()[index].row))
            m_picked += index;
    }
    if (isNew && !m_picked.isEmpty())
        reveal(std::ranges::min(m_picked));
    update();
}

void GraphWidget::reveal(int box)
{
    if (const QRectF area = areaInView(); !area.contains(boxes()[box].rect))
        moveTo(m_corner + boxes()[box].rect.center() - area.center(), m_zoom);
}

void GraphWidget::showMatch(int step)
{
    if (m_spec.graph)
        pickNext(step, &GraphBox::isMatch);
}

void GraphWidget::pickNext(int step, const std::function<bool(const GraphBox &)> &isWanted)
{
    const int count = int(boxes().size());
    const int start = m_picked.isEmpty() ? std::min(-step, 0) : std::ranges::min(m_picked);
    for (int distance = 1; distance <= count; ++distance) {
        if (const int box = (start + step * distance + 2 * count) % count; isWanted(boxes()[box])) {
            pick(box);
            reveal(box);
            return;
        }
    }
}

void GraphWidget::pick(int box)
{
    m_picked = box < 0 ? QSet<int>() : QSet{box};
    m_selection = {m_spec.graph->run, box < 0 ? QList<int>() : boxes()[box].layers};
    update();
    emit picked(LayerSet(m_selection));
}

void GraphWidget::toggle(int box)
{
    if (box < 0 || !boxes()[box].canFold)
        return;
    m_toggled = boxes()[box].key;
    emit moduleToggled(m_toggled);
}

} // namespace Layerscope
