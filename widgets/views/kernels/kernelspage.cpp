#include "kernelspage.h"

#include "kernels/kernelsview.h"

namespace Layerscope {

KernelsPage::KernelsPage(Workspace *workspace, Selection *selection)
    : ViewPage(kernelsView(), workspace, selection)
{
    addCurrentRunChoice();
    addOption("chart");
    addOption("filter");
}

} // namespace Layerscope
