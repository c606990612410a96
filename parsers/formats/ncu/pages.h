#pragma once

#include "input.h"
#include "metrics.h"

namespace Layerscope::Ncu {

bool isHeader(QByteArrayView line);
// Reads the details page, which has a row for each metric, or the raw one, which has a column.
void readLaunches(Input &input, const std::function<void(const Launch &)> &take);

} // namespace Layerscope::Ncu
