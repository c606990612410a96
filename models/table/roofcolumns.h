#pragma once

#include "column.h"
#include "figures.h"

namespace Layerscope {

// Says how much of the time the rate is about, unless that is nearly all.
Cell rateCell(std::optional<double> rate, Unit unit, const Figures &figures);

// Intensity, bound, share of the roof and the possible saving, for any table of Figures.
QList<Column> roofColumns(const std::function<Figures(int row)> &figuresOfRow,
                          Visibility visibility);
QList<Column> measuredColumns(const std::function<Figures(int row)> &figuresOfRow,
                              Visibility visibility);

} // namespace Layerscope
