#include "chartview.h"

namespace Layerscope {

QSize ChartView::sizeHint() const
{
    return {600, 300};
}

QSize ChartView::minimumSizeHint() const
{
    return {240, 150};
}

} // namespace Layerscope
