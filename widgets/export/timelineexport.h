#pragma once

#include "pagelayout.h"

class QPainter;

namespace Layerscope {

// What the lanes need of a page that is as tall as its chart.
int timelineHeight(const ChartTimeline &scene, const QFont &font);
// Deep lanes lose their innermost rows until all fit.
void paintTimelinePage(QPainter &painter, const PageLayout &page, QSize size);

} // namespace Layerscope
