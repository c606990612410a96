#pragma once

#include "chartspec.h"

#include <QRectF>

namespace Layerscope {

struct Range
{
    double lower = 0;
    double upper = 1;

    bool operator==(const Range &) const = default;
};

// The part of a chart that is in view.
struct Viewport
{
    Range x;
    Range y;

    bool operator==(const Viewport &) const = default;
};

// For each series, the rectangle of each bar in axis coordinates; nothing for other styles.
// On a logarithmic axis bars start at 0, which lies beyond the axis's end.
QList<QList<QRectF>> layOutBars(const ChartSpec &spec);

// The height that keeps a category's label and bars readable.
int categoryPixels(const ChartSpec &spec, int lineHeight);
// Shows all the data, but only as many categories as there is room for.
Viewport fittingViewport(const ChartSpec &spec, int categoriesThatFit);

} // namespace Layerscope
