#pragma once

#include "chartspec.h"

// A chart as a slide or a paper wants it.
namespace Layerscope {

// The title states the conclusion. The chart's name and the rest of the headline go beneath it.
ChartSpec withConclusionAsTitle(ChartSpec spec);
// Figures get three digits, and those of the axis's kind share its unit.
ChartSpec withShortFigures(ChartSpec spec);
// How many of the first rows are worth a place: bars that end in a tail of slivers leave that out.
qsizetype rowsWorthShowing(const ChartSpec &spec);

} // namespace Layerscope
