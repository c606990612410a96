#pragma once

#include "chartspec.h"
#include "column.h"
#include "split.h"

namespace Layerscope {

// One row of a chart of splits: a step, a GPU or a rank.
struct SplitBar
{
    QString name;
    double lengthS = 0;
    std::optional<Split> split; // Without one, the bar is plain.
    LayerSet layers;
    QString remark;
};

// Stacked bars, which stand for the rows of the view's main table.
void addSplitBars(ChartSpec &spec, const QList<SplitBar> &bars);
// A column for each part.
QList<Column> splitColumns(const std::function<std::optional<Split>(int row)> &splitOf, int rows);

} // namespace Layerscope
