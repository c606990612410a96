#include "timelinewidget.h"

#include "eventedges.h"
#include "theme.h"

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
    createActions();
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
        m_currentLane.reset();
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
        m_spec.timeline, QFontMetrics(small),
        rect().adjusted(0, m_legend.margins().top() + TimelineLayout::gap, -barWidth, 0),
        m_toggledLanes);
    m_painter.emplace(m_spec.timeline, small, palette());
    if (m_corner) {
        m_corner->setFont(small);
        m_corner->setGeometry(2, m_layout.ruler.top() - 2, m_layout.names.width() - 6,
                              m_layout.ruler.height() + 2);
    }
    m_scrollBar->setGeometry(width() - barWidth, m_layout.lanes.top(), barWidth,
                             m_layout.lanes.height());
    m_scrollBar->setRange(0, std::max(0, m_layout.lanesHeight() - m_layout.lanes.height()));
    m_scrollBar->setPageStep(m_layout.lanes.height());
    m_scrollBar->setSingleStep(m_layout.ruler.height());
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
}

void TimelineWidget::setCornerWidget(QWidget *widget)
{
    m_corner = widget;
    widget->setParent(this);
}

void TimelineWidget::toggleLane(size_t lane)
{
    if (!m_toggledLanes.remove(lane))
        m_toggledLanes.insert(lane);
    arrange();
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
    const size_t lane = timeline().laneIndexOf(id);
    if (const auto *track = m_layout.trackOf(lane); track && track->isFolded)
        toggleLane(track->lanes.front());
    if (const auto *track = m_layout.trackOf(lane); track && !track->isPinned) {
        if (const QRectF rect = rectOf(id);
            rect.top() < m_layout.lanes.top() + m_layout.pinnedHeight
            || rect.bottom() > m_layout.lanes.bottom())
            m_scrollBar->setValue(m_state.scrollY + qRound(rect.center().y())
                                  - m_layout.lanes.center().y() - m_layout.pinnedHeight / 2);
    }
    setPicked(id);
}

void TimelineWidget::setPicked(EventId id)
{
    if (std::exchange(m_state.picked, id) == id)
        return;
    m_state.edges = id == EventId::None ? std::vector<Edge>() : edgesAround(timeline(), id);
    if (id != EventId::None)
        m_currentLane = timeline().laneIndexOf(id);
    update();
}

void TimelineWidget::goTo(EventId id)
{
    pick(id);
    reveal(id);
}

void TimelineWidget::setSelection(const QList<int> &, const LayerSet &layers)
{
    if (!m_painter || std::exchange(m_selection, layers) == layers)
        return;
    setPicked(EventId::None);
    m_state.highlighted.clear();
    if (layers.moment && layers.moment->fellows)
        m_state.highlighted = spansByLane(timeline(), *layers.moment->fellows);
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
        return showNextFellow(direction);
    const std::vector<bool> lanes = laneMask(timeline(), m_spec.timeline.lanes);
    const Moment here = m_state.picked == EventId::None
                            ? Moment(m_state.window)
                            : Moment(timeline().event(m_state.picked).span(), m_state.picked);
    const qint64 edgeNs =
        direction == Direction::Forward ? timeline().span.startNs : timeline().span.endNs + 1;
    for (const Moment &from : {here, Moment({edgeNs, edgeNs})}) {
        const EventId found = nextEvent(
            timeline(), from, direction,
            [&](const TimelineEvent &event) { return matches[event.label]; }, lanes);
        if (found != EventId::None) {
            goTo(found);
            const auto [number, count] = placeAmongMatches(timeline(), found, matches, lanes);
            emit matchShown(number, count);
            return;
        }
    }
}

void TimelineWidget::showNextFellow(Direction direction)
{
    if (m_state.highlighted.empty())
        return;
    const auto fellows = m_selection.moment->fellows;
    const auto own = std::ranges::equal_range(*fellows, m_state.picked);
    const qsizetype count = std::ssize(*fellows);
    const qsizetype next =
        (direction == Direction::Forward ? own.end() - fellows->begin()
                                         : own.begin() - fellows->begin() + count - 1)
        % count;
    if (size_t((*fellows)[next]) >= timeline().eventCount())
        return;
    goTo((*fellows)[next]);
    emit matchShown(next + 1, count);
}

// Picking one of the events that are highlighted keeps them so.
void TimelineWidget::pick(EventId id)
{
    auto fellows = m_selection.moment ? m_selection.moment->fellows : nullptr;
    if (!fellows || !std::ranges::binary_search(*fellows, id)) {
        fellows = nullptr;
        m_state.highlighted.clear();
    }
    m_selection = {m_spec.timeline.run.id};
    if (id != EventId::None) {
        const TimelineEvent &event = timeline().event(id);
        m_selection.moment = {event.span(), id, m_spec.timeline.events};
        m_selection.moment->fellows = fellows;
        if (event.layer >= 0)
            m_selection.layers = {event.layer};
    }
    setPicked(id);
    m_state.layers = {m_selection.layers.begin(), m_selection.layers.end()};
    update();
    emit picked(LayerSet(m_selection));
}

} // namespace Layerscope
