#include "memorypage.h"

#include "chartwidget.h"
#include "memory/memoryview.h"

namespace Layerscope {

MemoryPage::MemoryPage(Workspace *workspace, Selection *selection)
    : ViewPage(memoryView(), workspace, selection)
{
    // Event 0 stands for the peak, so a click on the very start picks the first event.
    connect(static_cast<ChartWidget *>(chart()), &ChartWidget::slicePicked, this,
            [this](qint64 tick) { setOptionsKeepingZoom({{"event", std::max<qint64>(tick, 1)}}); });
}

} // namespace Layerscope
