#include "timelinepage.h"

#include "timeline/timelineview.h"
#include "timelinewidget.h"

#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace Layerscope {

TimelinePage::TimelinePage(Workspace *workspace, Selection *selection)
    : ViewPage(timelineView(), workspace, selection, new TimelineWidget)
{
    auto *timeline = static_cast<TimelineWidget *>(chart());
    addCurrentRunChoice();
    auto *step = static_cast<QSpinBox *>(addOption("step"));
    addOption("ranks");
    showOnlyWithRuns("ranks");
    auto *search = static_cast<QLineEdit *>(addOption("filter"));
    const auto addButton = [&](Qt::ArrowType arrow, const QString &name,
                               QKeySequence::StandardKey key, Direction direction) {
        auto *button = new QToolButton;
        button->setArrowType(arrow);
        button->setShortcut(key);
        button->setAccessibleName(name);
        button->setToolTip(name + " (" + button->shortcut().toString(QKeySequence::NativeText)
                           + ')');
        addControl(button);
        connect(button, &QToolButton::clicked, timeline, [=] { timeline->showMatch(direction); });
        connect(this, &ViewPage::answered, button,
                [=] { button->setEnabled(!timeline->spec().timeline.matches.empty()); });
    };
    addButton(Qt::LeftArrow, tr("Previous match"), QKeySequence::FindPrevious, Direction::Backward);
    addButton(Qt::RightArrow, tr("Next match"), QKeySequence::FindNext, Direction::Forward);
    connect(search, &QLineEdit::returnPressed, timeline,
            [=] { timeline->showMatch(Direction::Forward); });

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
