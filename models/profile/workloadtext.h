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

// "float16", with the weights' type after "*" and the output's after ">" where those differ.
QString spellDataTypes(const Workload &workload);
void setDataTypes(Workload &workload, const QString &input, const QString &output = {},
                  const QString &weights = {});

// The parts of what spellDataTypes() writes, such as "float16*int4>float32".
struct DataTypes
{
    explicit DataTypes(const QString &spelling);

    QString input;
    QString weights;
    QString output;
};

} // namespace Layerscope
