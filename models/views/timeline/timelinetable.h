#pragma once

#include "chartspec.h"
#include "columnsmodel.h"
#include "rangetotals.h"

namespace Layerscope {

std::shared_ptr<ColumnsModel> totalsTable(const Caption &caption, const ChartTimeline &scene,
                                          std::vector<EventTotal> totals);
// The colours that take up enough of the range to be seen, and stand for a category.
QList<ChartSeries> legendOf(const std::vector<EventTotal> &totals, TimeSpan range,
                            bool colorsByName);

} // namespace Layerscope
