#include "diffpage.h"

#include "diff/diffview.h"

#include <QPushButton>

namespace Layerscope {

DiffPage::DiffPage(Workspace *workspace, Selection *selection)
    : ViewPage(diffView(), workspace, selection)
{
    auto *swap = new QPushButton(tr("&Swap"));
    swap->setObjectName("swap");
    addControl(swap);
    auto *stack = new QPushButton(tr("S&tack"));
    stack->setObjectName("stack");
    stack->setToolTip(tr("Show both traces in the timeline, with their steps aligned"));
    stack->hide();
    addControl(stack);
    connect(this, &ViewPage::answered, stack, [this, stack] {
        stack->setVisible(std::ranges::count_if(answer().shownRuns, &RunView::trace) == 2);
    });
    connect(stack, &QPushButton::clicked, this, [this] {
        emit stackWanted(answer().shownRuns.first().id, answer().shownRuns.last().id);
    });
    addOption("group_by", Label::Hidden)->setToolTip(tr("Group by"));
    addOption("order", Label::Hidden);
    addOption("filter");
    connect(swap, &QPushButton::clicked, this, [this] {
        setOptions(
            {{"old", answer().applied["new"].value}, {"new", answer().applied["old"].value}});
    });
}

} // namespace Layerscope
