#pragma once

#include "column.h"
#include "runview.h"

namespace Layerscope {

// The standard deviation and the percentiles of a benchmark's time.
QList<Column> spreadColumns(const std::function<RunView(int row)> &runOf);

} // namespace Layerscope
