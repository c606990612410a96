#include "scalingpage.h"

#include "scaling/scalingview.h"

namespace Layerscope {

ScalingPage::ScalingPage(Workspace *workspace, Selection *selection)
    : ViewPage(scalingView(), workspace, selection)
{
    addOption("metric");
    addOption("scope");
    addOption("budget_ms");
    addOption("capacity");
    showOnlyWith("capacity", "metric", {"memory"});
    addOption("axes", Label::Hidden);
}

} // namespace Layerscope
