#include "timelinepage.h"

#include "timeline/timelineview.h"
#include "timelinewidget.h"

#include <QLineEdit>
#include <QSpinBox>

namespace Layerscope {

TimelinePage::TimelinePage(Workspace *workspace, Selection *selection)
    : ViewPage(timelineView(), workspace, selection, new TimelineWidget)
{
    auto *timeline = static_cast<TimelineWidget *>(chart());
    auto *step = static_cast<QSpinBox *>(addOption("step"));
    addOption("critical_path");
    addOption("ranks");
    showOnlyWithRuns("ranks");
    auto *search = static_cast<QLineEdit *>(addOption("filter"));
    addFindButtons(
        search,
        [=](int way) { timeline->showMatch(way < 0 ? Direction::Backward : Direction::Forward); },
        [=] { return !timeline->spec().timeline.matches.empty(); });

    // The range is either a step or a dragged one.
    connect(step, &QSpinBox::valueChanged, this, [this](int number) {
        if (number > 0)
            setOptions({{"start_ms", {}}, {"end_ms", {}}});
    });
    connect(timeline, &TimelineWidget::rangeMeasured, this, [this](TimeSpan offsets) {
        setOptions({{"start_ms", double(offsets.startNs) / 1e6},
                    {"end_ms", double(offsets.endNs) / 1e6},
                    {"step", {}}});
    });
    connect(timeline, &TimelineWidget::stepPicked, this, [this](int number) {
        setOptions({{"start_ms", {}}, {"end_ms", {}}, {"step", number}});
    });
}

} // namespace Layerscope
