#include "timelinepainter.h"

#include "arrows.h"
#include "axisticks.h"
#include "eventinspection.h"
#include "tablewriter.h"
#include "theme.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"

#include <QPainter>
#include <QWidget>

namespace Layerscope {

TimelinePainter::TimelinePainter(ChartTimeline scene, const QFont &font, const QPalette &palette)
    : m_scene(std::move(scene))
    , m_timeline(*m_scene.events)
    , m_font(font)
    , m_metrics(font)
    , m_palette(palette)
    , m_rows(m_scene, font, palette)
{}

void TimelinePainter::paint(QPainter &painter, const TimelineLayout &layout,
                            const TimelineState &state)
{
    if (layout.lanes.isEmpty())
        return;
    painter.setFont(m_font);
    paintOverview(painter, layout, state);
    paintRuler(painter, layout, state);
    painter.save();
    m_rows.forgetLabels();
    const QRect all = layout.lanes | layout.names;
    for (const TimelineLayout::Track &track : layout.tracks) {
        const QRect room = all.adjusted(0, track.isPinned ? 0 : layout.pinnedHeight, 0, 0);
        const int top = layout.topOf(track, state.scrollY);
        if (top > room.bottom() || top + track.bottom() - track.top <= room.top())
            continue;
        painter.setClipRect(room);
        paintTrack(painter, layout, track, state);
    }
    painter.setClipRect(all);
    if (layout.pinnedHeight > 0)
        painter.fillRect(all.left(), all.top() + layout.pinnedHeight - 1, all.width(), 2,
                         Theme::ink(m_palette, 0.45));
    if (state.dropTrack && *state.dropTrack < std::ssize(layout.tracks)) {
        const TimelineLayout::Track &track = layout.tracks[*state.dropTrack];
        painter.setPen(QPen(m_palette.highlight(), 2));
        painter.drawRect(all.left() + 1, layout.topOf(track, state.scrollY), all.width() - 2,
                         track.bottom() - track.top);
    }
    painter.setClipRect(layout.lanes);
    paintPick(painter, layout, state);
    painter.restore();
    paintMarkers(painter, layout, state);
    paintRange(painter, layout, state);
}

void TimelinePainter::paintSteps(QPainter &painter, const QRect &strip) const
{
    const TimelineSummary &summary = *m_scene.run.trace();
    const TimeScale scale{m_timeline.span, strip};
    painter.fillRect(strip, Theme::ink(m_palette, 0.06));
    int drawnTo = strip.left();
    // Parts are stacked, since side by side they would seem to say when each happened.
    const auto paintBlock = [&](TimeSpan span, const std::optional<Split> &split,
                                const QString &name) {
        const int left = std::max(drawnTo, qRound(scale.clampedXOf(span.startNs)));
        const int width = qRound(scale.clampedXOf(span.endNs)) - left;
        if (width < 1)
            return;
        drawnTo = left + width;
        QRectF block(left, strip.top(), width > 5 ? width - 1 : width, strip.height());
        painter.fillRect(block, Theme::ink(m_palette, 0.5));
        for (const SplitPart &part :
             split && split->lengthS() > 0 ? splitParts() : QList<SplitPart>()) {
            block.setTop(block.bottom()
                         - strip.height() * part.secondsIn(*split) / split->lengthS());
            if (block.height() > 0)
                painter.fillRect(block, part.color);
            block.setBottom(block.top());
        }
        if (width < 6 * m_metrics.averageCharWidth())
            return;
        painter.setPen(Qt::white);
        if (const QString text = name + formatTime(span.seconds());
            m_metrics.horizontalAdvance(text) + 8 < width)
            painter.drawText(left + 4, strip.bottom() - m_metrics.descent() - 1, text);
    };
    for (const Step &step : summary.steps)
        paintBlock(step.span, step.split,
                   step.kind == StepKind::Plain ? QString() : stepKindKey(step.kind) + ' ');
    if (summary.steps.empty() && !summary.gpus.empty())
        paintBlock(summary.gpus.front().span, summary.gpus.front().split, {});
}

// Panning leaves the steps as they are, and thousands of them take most of a frame's time.
const QPixmap &TimelinePainter::stepsOnScreen(QSize size, double pixelRatio)
{
    if (m_steps.size() == size * pixelRatio && m_steps.devicePixelRatio() == pixelRatio)
        return m_steps;
    m_steps = QPixmap(size * pixelRatio);
    m_steps.setDevicePixelRatio(pixelRatio);
    m_steps.fill(m_palette.base().color());
    QPainter painter(&m_steps);
    painter.setFont(m_font);
    paintSteps(painter, {{}, size});
    return m_steps;
}

void TimelinePainter::paintOverview(QPainter &painter, const TimelineLayout &layout,
                                    const TimelineState &state)
{
    const QRect &strip = layout.overview;
    const TimeScale scale{m_timeline.span, strip};
    if (const auto *widget = dynamic_cast<const QWidget *>(painter.device()))
        painter.drawPixmap(strip.topLeft(),
                           stepsOnScreen(strip.size(), widget->devicePixelRatioF()));
    else
        paintSteps(painter, strip);

    painter.setPen(Theme::ink(m_palette, 0.8));
    painter.drawText(QRect(layout.names.left() + TimelineLayout::gap, strip.top(),
                           layout.names.width(), strip.height()),
                     Qt::AlignVCenter,
                     m_scene.run.trace()->steps.empty() ? Tr::tr("Recording") : Tr::tr("Steps"));
    if (state.window == m_timeline.span)
        return;
    const QRectF shown(QPointF(scale.clampedXOf(state.window.startNs) - 1, strip.top()),
                       QPointF(scale.clampedXOf(state.window.endNs) + 1, strip.bottom() + 1));
    QColor veil = m_palette.base().color();
    veil.setAlphaF(0.5F);
    painter.fillRect(QRectF(strip.topLeft(), shown.bottomLeft()), veil);
    painter.fillRect(QRectF(shown.topRight(), QRectF(strip).bottomRight()), veil);
    painter.setPen(QPen(m_palette.text(), 1.5));
    painter.drawRect(shown);
}

void TimelinePainter::paintRuler(QPainter &painter, const TimelineLayout &layout,
                                 const TimelineState &state) const
{
    const TimeScale scale{state.window, layout.ruler};
    const QRectF taken = rangeLabelRect(layout, state);
    const qint64 originNs = m_timeline.span.startNs;
    const int spacing = m_metrics.horizontalAdvance(formatOffset(scale.window.endNs - originNs,
                                                                 scale.window.lengthNs() / 20))
                        + 30;
    const QList<Tick> ticks = axisTicks(
        {}, {double(scale.window.startNs - originNs), double(scale.window.endNs - originNs)},
        scale.rect.width(), spacing);
    const qint64 stepNs = ticks.size() < 2 ? scale.window.lengthNs() / 10
                                           : qRound64(ticks[1].position - ticks[0].position);
    const int bottom = std::min(layout.lanes.bottom(), layout.lanes.top() + layout.lanesHeight());
    for (const Tick &tick : ticks) {
        const int x = qRound(scale.xOf(originNs + qRound64(tick.position)));
        painter.fillRect(x, scale.rect.top(), 1, bottom - scale.rect.top(),
                         Theme::ink(m_palette, 0.12));
        painter.setPen(Theme::ink(m_palette, 0.75));
        const QString text = formatOffset(qRound64(tick.position), stepNs);
        if (const QRectF rect(x + 3, scale.rect.top(), m_metrics.horizontalAdvance(text),
                              scale.rect.height());
            rect.right() < scale.rect.right() && !rect.intersects(taken))
            painter.drawText(x + 3, scale.rect.top() + m_metrics.ascent(), text);
    }
}

void TimelinePainter::paintTrackName(QPainter &painter, const TimelineLayout &layout,
                                     const TimelineLayout::Track &track, int top) const
{
    const Lane &lane = m_timeline.lanes[track.lanes.front()];
    const int left = layout.names.left() + TimelineLayout::gap;
    const int width = layout.names.width() - 2 * TimelineLayout::gap;
    painter.fillRect(layout.names.left(), top - TimelineLayout::gap / 2 - 1,
                     layout.names.width() + layout.lanes.width(), 1, Theme::ink(m_palette, 0.12));
    const QString fold = !track.canFold ? "" : track.isFolded ? "▸ " : "▾ ";
    // A deep lane's name stays in view while its rows scroll.
    const int nameTop = std::clamp(layout.lanes.top() + (track.isPinned ? 0 : layout.pinnedHeight),
                                   top, top + (track.rows - 1) * track.rowHeight);
    painter.setPen(Theme::ink(m_palette, 0.8));
    painter.drawText(left, nameTop + m_metrics.ascent(),
                     m_metrics.elidedText(fold + printable(track.title), Qt::ElideMiddle, width));
    if (lane.kind != Lane::Kind::Counter)
        return;
    painter.setPen(Theme::ink(m_palette, 0.6));
    painter.drawText(left, top + m_metrics.height() + m_metrics.ascent(),
                     m_metrics.elidedText(
                         Tr::tr("0 to %1").arg(formatQuantity(m_rows.highestOf(lane), lane.unit)),
                         Qt::ElideRight, width));
}

void TimelinePainter::paintTrack(QPainter &painter, const TimelineLayout &layout,
                                 const TimelineLayout::Track &track, const TimelineState &state)
{
    const int top = layout.topOf(track, state.scrollY);
    paintTrackName(painter, layout, track, top);
    const auto scaleOf = [&](int row) {
        return TimeScale{state.window,
                         {layout.lanes.left(), top + row * track.rowHeight, layout.lanes.width(),
                          track.rowHeight}};
    };
    const int end = std::min(track.rows, (layout.lanes.bottom() - top) / track.rowHeight + 1);
    const auto &undimmed = state.highlighted.empty() ? m_scene.criticalSpans : state.highlighted;
    std::vector<TimeSpan> ofGroup;
    for (const size_t index : track.lanes) {
        const Lane &lane = m_timeline.lanes[index];
        if (lane.kind == Lane::Kind::Counter)
            return m_rows.paintCounter(painter, lane, scaleOf(0));
        for (int row = std::max(0, (layout.lanes.top() - top) / track.rowHeight);
             row < std::min(end, int(lane.rows.size())); ++row)
            m_rows.paintEvents(painter, lane, lane.rows[row], scaleOf(row), state.layers);
        if (track.lanes.size() > 1 && index < undimmed.size())
            ofGroup.insert(ofGroup.end(), undimmed[index].begin(), undimmed[index].end());
    }
    std::ranges::sort(ofGroup, {}, &TimeSpan::endNs);
    if (track.lanes.front() < undimmed.size())
        m_rows.dimAllBut(painter, track.lanes.size() > 1 ? ofGroup : undimmed[track.lanes.front()],
                         {state.window, scaleOf(0).rect | scaleOf(std::max(end - 1, 0)).rect});
}

// It ends before the next marker's. Empty outside the window.
QRect TimelinePainter::flagOf(qsizetype marker, const TimelineLayout &layout,
                              const TimelineState &state) const
{
    const TimeScale scale{state.window, layout.markers};
    const auto &[timeNs, note, spelling] = m_scene.markers[marker];
    if (timeNs < state.window.startNs || timeNs > state.window.endNs)
        return {};
    const int left = qRound(scale.xOf(timeNs));
    const int limit = qRound(scale.clampedXOf(marker + 1 < m_scene.markers.size()
                                                  ? m_scene.markers[marker + 1].timeNs
                                                  : state.window.endNs));
    return {left, layout.markers.top(),
            std::clamp(m_metrics.horizontalAdvance(printable(note)) + 8, 6,
                       std::max(limit - left - 1, 6)),
            layout.markers.height()};
}

const ChartTimeline::Marker *TimelinePainter::markerAt(QPoint position,
                                                       const TimelineLayout &layout,
                                                       const TimelineState &state) const
{
    for (qsizetype marker = 0; marker < m_scene.markers.size(); ++marker) {
        if (flagOf(marker, layout, state).contains(position))
            return &m_scene.markers[marker];
    }
    return nullptr;
}

void TimelinePainter::paintMarkers(QPainter &painter, const TimelineLayout &layout,
                                   const TimelineState &state) const
{
    const QColor color(0xF0C020);
    painter.setPen(Qt::black);
    for (qsizetype marker = 0; marker < m_scene.markers.size(); ++marker) {
        const QRect flag = flagOf(marker, layout, state);
        if (flag.isEmpty())
            continue;
        painter.fillRect(flag, color);
        painter.fillRect(flag.left(), flag.top(), 2, layout.lanes.bottom() - flag.top(), color);
        painter.drawText(flag.left() + 4, flag.top() + m_metrics.ascent() + 1,
                         m_metrics.elidedText(printable(m_scene.markers[marker].note),
                                              Qt::ElideRight, flag.width() - 6));
    }
}

// Empty if no range is to be shown.
QRectF TimelinePainter::rangeLabelRect(const TimelineLayout &layout,
                                       const TimelineState &state) const
{
    if (!state.range || state.range->within(state.window).isEmpty() || *state.range == state.window)
        return {};
    const TimeScale scale{state.window, layout.ruler};
    const double middle =
        (scale.clampedXOf(state.range->startNs) + scale.clampedXOf(state.range->endNs)) / 2;
    QRectF rect(0, layout.ruler.top(),
                m_metrics.horizontalAdvance(formatTime(state.range->seconds())) + 12,
                layout.ruler.height());
    rect.moveLeft(
        std::max<double>(std::min(middle - rect.width() / 2, layout.ruler.right() - rect.width()),
                         layout.ruler.left()));
    return rect;
}

void TimelinePainter::paintRange(QPainter &painter, const TimelineLayout &layout,
                                 const TimelineState &state) const
{
    const QRectF label = rangeLabelRect(layout, state);
    if (label.isEmpty())
        return;
    const TimeScale scale{state.window, layout.lanes};
    const QRectF band(QPointF(scale.clampedXOf(state.range->startNs), layout.ruler.top()),
                      QPointF(scale.clampedXOf(state.range->endNs), layout.lanes.bottom()));
    QColor tint = m_palette.highlight().color();
    painter.setPen(tint);
    tint.setAlphaF(0.12F);
    painter.fillRect(band, tint);
    painter.drawLines(
        {QLineF(band.topLeft(), band.bottomLeft()), QLineF(band.topRight(), band.bottomRight())});

    painter.fillRect(label, m_palette.highlight());
    painter.setPen(m_palette.highlightedText().color());
    painter.drawText(label, Qt::AlignCenter, formatTime(state.range->seconds()));
}

void TimelinePainter::paintPick(QPainter &painter, const TimelineLayout &layout,
                                const TimelineState &state) const
{
    if (state.picked == EventId::None)
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Edge &edge : state.edges) {
        const QRectF from = rectOf(edge.from, layout, state);
        const QRectF to = rectOf(edge.to, layout, state);
        if (from.isEmpty() || to.isEmpty())
            continue;
        painter.setPen(QPen(m_palette.text(), 1));
        painter.drawRects({from, to});
        paintArrow(painter, edge.kind, from, to, m_rows.labels(), m_palette);
    }
    painter.setPen(QPen(m_palette.text(), 2));
    painter.drawRect(rectOf(state.picked, layout, state));
}

QRectF TimelinePainter::rectOf(EventId id, const TimelineLayout &layout,
                               const TimelineState &state) const
{
    const TimelineLayout::Track *track = layout.trackOf(m_timeline.laneIndexOf(id));
    if (!track)
        return {};
    const Lane &lane = m_timeline.laneOf(id);
    int row = 0;
    while (row + 1 < track->rows
           && !std::ranges::binary_search(lane.rows[row].positions, quint32(id) - lane.firstId))
        ++row;
    // Far beyond this, painting overflows.
    constexpr double farthest = 20'000;
    const auto xOf = [&](qint64 timeNs) {
        return std::clamp(TimeScale{state.window, layout.lanes}.xOf(timeNs), -farthest, farthest);
    };
    const TimeSpan span = m_timeline.event(id).span();
    return {xOf(span.startNs), double(layout.topOf(*track, state.scrollY) + row * track->rowHeight),
            std::max(xOf(span.endNs) - xOf(span.startNs), 1.0), track->rowHeight - 1.0};
}

EventId TimelinePainter::eventAt(QPoint position, const TimelineLayout &layout,
                                 const TimelineState &state) const
{
    const TimelineLayout::Track *track =
        layout.lanes.contains(position) ? layout.trackAt(position.y(), state.scrollY) : nullptr;
    if (!track)
        return EventId::None;
    const size_t row = (position.y() - layout.topOf(*track, state.scrollY)) / track->rowHeight;
    const TimeScale scale{state.window, layout.lanes};
    const qint64 timeNs = scale.timeAt(position.x() + 0.5);
    const auto reachNs = qint64(RowPainter::columnWidth * scale.nsPerPixel());
    EventId found = EventId::None;
    qint64 nearestNs = std::numeric_limits<qint64>::max();
    for (const size_t index : track->lanes) {
        const Lane &lane = m_timeline.lanes[index];
        if (row >= lane.rows.size())
            continue;
        lane.visit(lane.rows[row], {timeNs - reachNs, timeNs + reachNs}, reachNs,
                   [&](const EventBundle &bundle) {
                       const qint64 distanceNs = std::max(
                           {bundle.span.startNs - timeNs, timeNs - bundle.span.endNs, qint64(0)});
                       if (distanceNs < nearestNs) {
                           nearestNs = distanceNs;
                           found = lane.idAt(bundle.leading);
                       }
                   });
    }
    return found;
}

Viewport viewportOf(const Timeline &timeline, const TimelineState &state)
{
    const auto offset = [&](qint64 timeNs) { return double(timeNs - timeline.span.startNs) / 1e9; };
    return {{offset(state.window.startNs), offset(state.window.endNs)},
            {double(state.scrollY), state.scrollY + 1.0}};
}

TimeSpan windowOf(const Timeline &timeline, const Viewport &zoom)
{
    const auto at = [&](double offsetS) {
        return timeline.span.startNs
               + qRound64(std::clamp(offsetS, 0.0, timeline.span.seconds()) * 1e9);
    };
    return boundedWindow(timeline, {at(zoom.x.lower), at(zoom.x.upper)});
}

TimeSpan boundedWindow(const Timeline &timeline, TimeSpan window)
{
    constexpr qint64 shortestNs = 100;
    const qint64 wholeNs = std::max(timeline.span.lengthNs(), shortestNs);
    const qint64 lengthNs = std::clamp(window.lengthNs(), shortestNs, wholeNs);
    const qint64 startNs = std::clamp(window.startNs, timeline.span.startNs,
                                      timeline.span.startNs + wholeNs - lengthNs);
    return {startNs, startNs + lengthNs};
}

} // namespace Layerscope
