#include "rankspage.h"

#include "ranks/ranksview.h"

namespace Layerscope {

RanksPage::RanksPage(Workspace *workspace, Selection *selection)
    : ViewPage(ranksView(), workspace, selection)
{}

} // namespace Layerscope
