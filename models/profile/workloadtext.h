#pragma once

#include "workload.h"

namespace Layerscope {

// The exact spelling, which is stored in CSV files and is equal for equal geometries:
// "conv in=3x8x8 out=4x8x8 kernel=3x3 stride=1x1 pad=1x1x1x1 dilation=1x1".
QString spellGeometry(const Geometry &geometry);
std::optional<Geometry> parseGeometry(const QString &spelling);

// For people: "conv2d", and "768×17×17 → 192, 1×1".
QString operatorName(const Geometry &geometry);
QString describeShapes(const Geometry &geometry);
QString describeGeometry(const Geometry &geometry);

// "float16", or "float16>float32" where the output's type differs.
QString spellDataTypes(const Workload &workload);
void setDataTypes(Workload &workload, const QString &input, const QString &output = {});

} // namespace Layerscope
