#pragma once

#include "chartlayout.h"

namespace Layerscope {

struct Tick
{
    double position = 0;
    QString label;
};

// Round values within the range, or its categories. No two are closer than `spacing` on an axis
// of `length` pixels, so their labels cannot overlap.
QList<Tick> axisTicks(const ChartAxis &axis, Range range, double length, double spacing);

} // namespace Layerscope
