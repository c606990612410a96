#include "timelinepage.h"

#include "answertables.h"
#include "timeline/timelineview.h"
#include "timelinewidget.h"

#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace Layerscope {

TimelinePage::TimelinePage(Workspace *workspace, Selection *selection)
    : ViewPage(timelineView(), workspace, selection, new TimelineWidget)
    , m_timeline(static_cast<TimelineWidget *>(chart()))
    , m_selection(selection)
{
    setFirstFocus(m_timeline);
    connectRange(addOption("step"));
    addOption("ranks");
    showOnlyWithRuns("ranks");
    addSearch();
    addOption("color_by", Label::Hidden)->setToolTip(tr("Colours"));
    addOption("critical_path");
    addOption("totals");
    m_timeline->setCornerWidget(createControl("lane_filter"));
    connectLanes();
    connect(m_timeline, &TimelineWidget::markerEdited, this, &TimelinePage::editMarker);

    // The table gives way to the lanes, unless a measured range has just asked for it.
    tables()->hide();
    connect(this, &ViewPage::answered, this,
            [this] { tables()->setVisible(state().value("totals").toBool()); });
}

void TimelinePage::stackRuns(RunId oldRun, RunId newRun)
{
    setOptions({{"old", QVariant::fromValue(oldRun)},
                {"new", QVariant::fromValue(newRun)},
                {"start_ms", {}},
                {"end_ms", {}},
                {"step", {}}});
    m_selection->select({newRun});
    emit frontWanted();
}

void TimelinePage::addSearch()
{
    auto *search = static_cast<QLineEdit *>(addOption("filter"));
    addFindButtons(
        search,
        [this](int way) {
            m_timeline->showMatch(way < 0 ? Direction::Backward : Direction::Forward);
        },
        [this] { return m_timeline->hasMatches(); });
    auto *place = new QLabel;
    place->setObjectName("matchPlace");
    addControl(place);
    connect(m_timeline, &TimelineWidget::matchShown, place, [place](qint64 number, qint64 count) {
        place->setText(tr("%1 of %2").arg(formatCount(number), formatCount(count)));
    });
    connect(m_timeline, &TimelineWidget::picked, place, &QLabel::clear);
    connect(this, &ViewPage::answered, place, &QLabel::clear);
}

// The range is either a step or a dragged one.
void TimelinePage::connectRange(QWidget *stepControl)
{
    connect(static_cast<QSpinBox *>(stepControl), &QSpinBox::valueChanged, this,
            [this](int number) {
                if (number > 0)
                    setOptions({{"start_ms", {}}, {"end_ms", {}}});
            });
    connect(m_timeline, &TimelineWidget::rangeMeasured, this, [this](TimeSpan offsets) {
        setOptions({{"start_ms", double(offsets.startNs) / 1e6},
                    {"end_ms", double(offsets.endNs) / 1e6},
                    {"step", {}},
                    {"totals", !offsets.isEmpty()}});
    });
    connect(m_timeline, &TimelineWidget::stepPicked, this, [this](int number) {
        setOptions({{"start_ms", {}}, {"end_ms", {}}, {"step", number}});
    });
}

void TimelinePage::connectLanes()
{
    connect(m_timeline, &TimelineWidget::pinToggled, this, [this](const QStringList &lanes) {
        QStringList pinned = listOption("pinned_lanes");
        if (pinned.removeIf([&](const QString &lane) { return lanes.contains(lane); }) == 0)
            pinned += lanes;
        setOptions({{"pinned_lanes", pinned}});
    });
    connect(m_timeline, &TimelineWidget::lanesHidden, this, [this](const QStringList &lanes) {
        setOptions({{"hidden_lanes", listOption("hidden_lanes") + lanes}});
    });
    connect(m_timeline, &TimelineWidget::lanesReordered, this,
            [this](const QStringList &lanes) { setOptions({{"lane_order", lanes}}); });
}

void TimelinePage::editMarker(const ChartTimeline::Marker &marker)
{
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Marker"));
    dialog->setLabelText(marker.spelling.isEmpty() ? tr("Note:")
                                                   : tr("Note, or nothing to remove the marker:"));
    dialog->setTextValue(marker.note);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, marker, run = m_timeline->spec().timeline.run](const QString &note) {
                QStringList markers = listOption("markers");
                markers.removeOne(marker.spelling);
                if (!note.isEmpty() || marker.spelling.isEmpty())
                    markers += spellMarker(run, {marker.timeNs, note});
                setOptions({{"markers", markers}});
            });
    dialog->open();
}

} // namespace Layerscope
