#include "timelinewidget.h"

#include "theme.h"
#include <QAction>
#include <QPainter>
#include <QScrollBar>

namespace Layerscope {

TimelineWidget::TimelineWidget(QWidget *parent)
    : ChartView(parent)
    , m_scrollBar(new QScrollBar(this))
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::WheelFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setAccessibleName(tr("Timeline"));
    connect(m_scrollBar, &QScrollBar::valueChanged, this, [this](int value) {
        m_state.scrollY = value;
        update();
    });
    const auto add = [this](const QString &text, Qt::Key key, const std::function<void()> &act) {
        addAction(text, key, this, [this, act] {
            if (m_painter)
                act();
        })->setShortcutContext(Qt::WidgetShortcut);
    };
    add(tr("Reset Zoom"), Qt::Key_Home, [this] { setZoom(std::nullopt); });
    add(tr("Zoom to the Event or Range"), Qt::Key_F, [this] {
        if (m_state.picked != EventId::None)
            showSpan(timeline().event(m_state.picked).span(), 1);
        else if (m_state.range)
            showSpan(*m_state.range, 0.03);
    });
    add(tr("Go to the Launch or Its Kernel"), Qt::Key_L, [this] {
        if (const EventId link = m_state.picked == EventId::None
                                     ? EventId::None
                                     : timeline().event(m_state.picked).link;
            link != EventId::None) {
            pick(link);
            reveal(link);
        }
    });
    add(tr("Clear the Range"), Qt::Key_Escape, [this] { emit rangeMeasured({}); });
}

void TimelineWidget::setSpec(const ChartSpec &spec)
{
    const ChartTimeline before = std::exchange(m_spec, spec).timeline;
    const ChartTimeline &scene = m_spec.timeline;
    setAccessibleDescription(spec.caption.headline);
    if (scene.events != before.events) {
        // Stacking ranks makes a new timeline, on the same clock.
        const bool keepsPlace = before.events && scene.run.run == before.run.run
                                && m_state.window != before.events->span;
        m_state = {.window = scene.events ? boundedWindow(timeline(), keepsPlace ? m_state.window
                                                                                 : timeline().span)
                                          : TimeSpan()};
        m_toggledLanes.clear();
        if (!keepsPlace)
            m_selection = {};
        m_scrollBar->setValue(0);
    }
    m_state.range = scene.range;
    arrange();
    if (!std::exchange(m_awaitsOwnRange, false) && scene.range && scene.range != before.range)
        showSpan(*scene.range, 0.03);
}

void TimelineWidget::arrange()
{
    m_painter.reset();
    update();
    if (!m_spec.timeline.events)
        return;
    QFont small = Theme::unshaped(font());
    small.setPixelSize(qRound(QFontInfo(small).pixelSize() * ChartStyle().smallText));
    m_legend = ChartFrame({.series = m_spec.series}, small, palette(), size(), {});
    const int barWidth = m_scrollBar->sizeHint().width();
    m_layout = TimelineLayout(
        timeline(), QFontMetrics(small),
        rect().adjusted(0, m_legend.margins().top() + TimelineLayout::gap, -barWidth, 0),
        m_toggledLanes);
    m_painter.emplace(m_spec.timeline, small, palette());
    m_scrollBar->setGeometry(width() - barWidth, m_layout.lanes.top(), barWidth,
                             m_layout.lanes.height());
    m_scrollBar->setRange(0, std::max(0, m_layout.lanesHeight() - m_layout.lanes.height()));
    m_scrollBar->setPageStep(m_layout.lanes.height());
    m_scrollBar->setSingleStep(m_layout.ruler.height());
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
}

void TimelineWidget::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_painter)
        return;
    m_legend.paint(painter, {});
    m_painter->paint(painter, m_layout, m_state);
}

std::optional<Viewport> TimelineWidget::zoom() const
{
    if (!m_painter
        || (m_state.window == m_state.range.value_or(timeline().span) && m_state.scrollY == 0))
        return std::nullopt;
    return viewportOf(timeline(), m_state);
}

void TimelineWidget::setZoom(const std::optional<Viewport> &zoom)
{
    if (!m_painter)
        return;
    setWindow(zoom ? windowOf(timeline(), *zoom) : timeline().span);
    m_scrollBar->setValue(zoom ? int(std::clamp<double>(zoom->y.lower, 0, m_scrollBar->maximum()))
                               : 0);
}

void TimelineWidget::setWindow(TimeSpan window)
{
    m_state.window = boundedWindow(timeline(), window);
    update();
}

void TimelineWidget::zoomAround(double x, double factor)
{
    const qint64 fixedNs = scale().timeAt(x);
    const auto reach = [&](qint64 ns) {
        return qRound64(std::min(double(ns) * factor, double(timeline().span.lengthNs())));
    };
    const TimeSpan window{fixedNs - reach(fixedNs - m_state.window.startNs),
                          fixedNs + reach(m_state.window.endNs - fixedNs)};
    // At the limit, zooming would only drift.
    if (boundedWindow(timeline(), window).lengthNs() <= window.lengthNs())
        setWindow(window);
}

void TimelineWidget::pan(double pixels)
{
    const qint64 shiftNs = qRound64(pixels * scale().nsPerPixel());
    setWindow({m_state.window.startNs + shiftNs, m_state.window.endNs + shiftNs});
}

// `margin` is on either side, in lengths of the span.
void TimelineWidget::showSpan(TimeSpan span, double margin)
{
    constexpr qint64 leastMarginNs = 500;
    const qint64 marginNs = std::max(qRound64(double(span.lengthNs()) * margin), leastMarginNs);
    setWindow({span.startNs - marginNs, span.endNs + marginNs});
}

// Leaves the window as it is, if the event can be seen there.
void TimelineWidget::reveal(EventId id)
{
    constexpr int leastPixels = 12;
    const TimeSpan span = timeline().event(id).span();
    if (span.within(m_state.window) != span
        || double(span.lengthNs()) < leastPixels * scale().nsPerPixel())
        showSpan(span, 2);
    if (const size_t lane = timeline().laneIndexOf(id);
        (timeline().lanes[lane].kind == Lane::Kind::Python) != m_toggledLanes.contains(lane)) {
        if (!m_toggledLanes.remove(lane))
            m_toggledLanes.insert(lane);
        arrange();
    }
    if (const QRectF rect = rectOf(id);
        rect.top() < m_layout.lanes.top() || rect.bottom() > m_layout.lanes.bottom())
        m_scrollBar->setValue(m_state.scrollY + qRound(rect.center().y())
                              - m_layout.lanes.center().y());
    m_state.picked = id;
    update();
}

void TimelineWidget::setSelection(const QList<int> &, const LayerSet &layers)
{
    if (!m_painter || std::exchange(m_selection, layers) == layers)
        return;
    m_state.picked = EventId::None;
    m_state.layers = {layers.layers.begin(), layers.layers.end()};
    if (!layers.moment)
        showLayers();
    else if (const EventId event = eventAt(timeline(), *layers.moment); event != EventId::None)
        reveal(event);
    else
        showSpan(layers.moment->span, 0.03);
    update();
}

// At their next work on the GPU, or else on the host.
void TimelineWidget::showLayers()
{
    for (const bool onGpu : {true, false}) {
        for (const TimeSpan from : {m_state.window, timeline().span}) {
            if (m_state.layers.isEmpty() || m_state.picked != EventId::None)
                return;
            const EventId found =
                nextEvent(timeline(), from, Direction::Forward, [&](const TimelineEvent &event) {
                    return timeline().labelOf(event).isGpuWork() == onGpu
                           && m_state.layers.contains(event.layer);
                });
            if (found != EventId::None)
                reveal(found);
        }
    }
}

void TimelineWidget::showMatch(Direction direction)
{
    const std::vector<bool> &matches = m_spec.timeline.matches;
    if (matches.empty())
        return;
    const Moment here = m_state.picked == EventId::None
                            ? Moment(m_state.window)
                            : Moment(timeline().event(m_state.picked).span(), m_state.picked);
    const qint64 edgeNs =
        direction == Direction::Forward ? timeline().span.startNs : timeline().span.endNs + 1;
    for (const Moment &from : {here, Moment({edgeNs, edgeNs})}) {
        const EventId found =
            nextEvent(timeline(), from, direction,
                      [&](const TimelineEvent &event) { return matches[event.label]; });
        if (found != EventId::None) {
            pick(found);
            reveal(found);
            return;
        }
    }
}

void TimelineWidget::pick(EventId id)
{
    m_selection = {m_spec.timeline.run.id};
    if (id != EventId::None) {
        const TimelineEvent &event = timeline().event(id);
        m_selection.moment = {event.span(), id, m_spec.timeline.events};
        if (event.layer >= 0)
            m_selection.layers = {event.layer};
    }
    m_state.picked = id;
    m_state.layers = {m_selection.layers.begin(), m_selection.layers.end()};
    update();
    emit picked(LayerSet(m_selection));
}

} // namespace Layerscope
