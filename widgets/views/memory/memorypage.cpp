#include "memorypage.h"

#include "memory/memoryview.h"

namespace Layerscope {

MemoryPage::MemoryPage(Workspace *workspace, Selection *selection)
    : ViewPage(memoryView(), workspace, selection)
{
    addCurrentRunChoice();
    addOption("device");
}

} // namespace Layerscope
