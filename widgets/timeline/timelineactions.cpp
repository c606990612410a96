// A TimelineWidget's context menu and its keys.

#include "eventedges.h"
#include "timelinewidget.h"

#include <QAction>
#include <QCursor>

namespace Layerscope {

QAction *TimelineWidget::addCommand(const QString &name, const QString &text,
                                    const QKeySequence &keys, const std::function<void()> &act)
{
    QAction *action = addAction(text, keys, this, [this, act] {
        if (m_painter)
            act();
    });
    action->setObjectName(name);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
    return action;
}

void TimelineWidget::addSeparator()
{
    addAction(QString())->setSeparator(true);
}

void TimelineWidget::createActions()
{
    addCommand("resetZoom", tr("Reset Zoom"), Qt::Key_Home, [this] { setZoom(std::nullopt); });
    addCommand("zoomToPick", tr("Zoom to the Event or Range"), Qt::Key_F, [this] {
        if (m_state.picked != EventId::None)
            showSpan(timeline().event(m_state.picked).span(), 1);
        else if (m_state.range)
            showSpan(*m_state.range, 0.03);
    });
    addCommand("clearRange", tr("Clear the Range"), Qt::Key_Escape,
               [this] { emit rangeMeasured({}); });

    addSeparator();
    const auto anyKind = [](Edge::Kind) { return true; };
    addCommand("followBack", tr("Go to What It Waited For"), Qt::Key_BracketLeft,
               [=, this] { follow({Direction::Backward}, anyKind); });
    addCommand("followOn", tr("Go to What Follows It"), Qt::Key_BracketRight,
               [=, this] { follow({Direction::Forward}, anyKind); });
    addCommand("followLaunch", tr("Go to the Launch or Its Kernel"), Qt::Key_L, [this] {
        if (m_state.picked != EventId::None
            && timeline().event(m_state.picked).link != EventId::None)
            goTo(timeline().event(m_state.picked).link);
        else
            follow({Direction::Forward},
                   [](Edge::Kind kind) { return kind == Edge::Kind::Launch; });
    });
    addCommand("followBackward", tr("Go Between Forward and Backward"), Qt::Key_B, [this] {
        follow({Direction::Forward, Direction::Backward},
               [](Edge::Kind kind) { return kind == Edge::Kind::Backward; });
    });

    addSeparator();
    addCommand("addMarker", tr("Add a Marker…"), Qt::Key_M, [this] {
        const QPoint mouse = mapFromGlobal(QCursor::pos());
        emit markerEdited(
            {m_state.picked != EventId::None
                 ? timeline().event(m_state.picked).startNs
                 : scale().timeAt(m_layout.lanes.contains(mouse) ? mouse.x()
                                                                 : m_layout.lanes.center().x())});
    });
    addCommand("previousMarker", tr("Previous Marker"), Qt::Key_Comma,
               [this] { showMarker(Direction::Backward); });
    addCommand("nextMarker", tr("Next Marker"), Qt::Key_Period,
               [this] { showMarker(Direction::Forward); });

    addSeparator();
    const auto ofLane = [this](const std::function<void(const TimelineLayout::Track &)> &act) {
        return [this, act] {
            if (const TimelineLayout::Track *track =
                    m_currentLane ? m_layout.trackOf(*m_currentLane) : nullptr)
                act(*track);
        };
    };
    addCommand("pinLane", tr("Pin or Unpin the Lane"), Qt::Key_P,
               ofLane([this](const auto &track) { emit pinToggled(titlesOf(track)); }));
    addCommand("hideLane", tr("Hide the Lane"), Qt::Key_H,
               ofLane([this](const auto &track) { emit lanesHidden(titlesOf(track)); }));
    for (const int by : {-1, 1})
        addCommand(by < 0 ? "moveLaneUp" : "moveLaneDown",
                   by < 0 ? tr("Move the Lane Up") : tr("Move the Lane Down"),
                   Qt::SHIFT | (by < 0 ? Qt::Key_Up : Qt::Key_Down),
                   ofLane([this, by](const auto &track) {
                       moveTrack(track, &track - m_layout.tracks.data() + by);
                   }));
    addCommand("resetOrder", tr("Reset the Order of the Lanes"), {},
               [this] { emit lanesReordered({}); });
    addSeparator();
}

void TimelineWidget::follow(const QList<Direction> &directions,
                            const std::function<bool(Edge::Kind)> &kinds)
{
    for (const Direction direction : directions) {
        const EventId other =
            m_state.picked == EventId::None
                ? EventId::None
                : followEdge(timeline(), m_state.picked, m_state.edges, direction, kinds);
        if (other != EventId::None)
            return goTo(other);
    }
}

// Goes round at either end.
void TimelineWidget::showMarker(Direction direction)
{
    const QList<ChartTimeline::Marker> &markers = m_spec.timeline.markers;
    if (markers.isEmpty())
        return;
    const bool goesOn = direction == Direction::Forward;
    m_shownMarker =
        ((m_shownMarker < 0 && !goesOn ? 0 : m_shownMarker) + (goesOn ? 1 : markers.size() - 1))
        % markers.size();
    const qint64 startNs = markers[m_shownMarker].timeNs - m_state.window.lengthNs() / 2;
    setWindow({startNs, startNs + m_state.window.lengthNs()});
}

QStringList TimelineWidget::titlesOf(const TimelineLayout::Track &track) const
{
    QStringList titles;
    for (const size_t lane : track.lanes)
        titles += timeline().lanes[lane].title();
    return titles;
}

void TimelineWidget::moveTrack(const TimelineLayout::Track &track, qsizetype place)
{
    QList<QStringList> order;
    for (const TimelineLayout::Track &other : m_layout.tracks)
        order += titlesOf(other);
    order.move(&track - m_layout.tracks.data(), std::clamp<qsizetype>(place, 0, order.size() - 1));
    // A trace may have thousands of threads, and those far below keep their usual order.
    constexpr qsizetype mostKept = 200;
    QStringList titles;
    for (const QStringList &part :
         order.first(std::clamp<qsizetype>(std::max(place + 1, mostKept), 0, order.size())))
        titles += part;
    emit lanesReordered(titles);
}

} // namespace Layerscope
