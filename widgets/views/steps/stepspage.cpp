#include "stepspage.h"

#include "steps/stepsview.h"

namespace Layerscope {

StepsPage::StepsPage(Workspace *workspace, Selection *selection)
    : ViewPage(stepsView(), workspace, selection)
{
    addCurrentRunChoice();
    addOption("chart", Label::Hidden);
}

} // namespace Layerscope
