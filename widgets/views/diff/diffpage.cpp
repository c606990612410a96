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
    addOption("group_by", Label::Hidden)->setToolTip(tr("Group by"));
    addOption("order", Label::Hidden);
    addOption("filter");
    connect(swap, &QPushButton::clicked, this, [this] {
        setOptions(
            {{"old", answer().applied["new"].value}, {"new", answer().applied["old"].value}});
    });
}

} // namespace Layerscope
