#include "sharedweights.h"

#include <QSet>

namespace Layerscope {

Shape weightSizes(const Geometry &geometry)
{
    Shape sizes;
    if (geometry.op == Operator::Dense || geometry.op == Operator::Convolution
        || geometry.op == Operator::TransposedConvolution)
        sizes =
            Shape{geometry.input[0], geometry.output[0], geometry.groups} + geometry.window.kernel;
    for (const WorkloadPart &part : geometry.parts)
        sizes += weightSizes(part.workload.geometry);
    return sizes;
}

void markRepeatedWeights(Run &run)
{
    QSet<Shape> seen;
    for (Layer &layer : run.layers) {
        const Shape weights = layer.workload ? weightSizes(layer.workload->geometry) : Shape();
        if (weights.isEmpty() || layer.phase == Phase::Backward)
            continue;
        layer.mayShareWeights = seen.contains(weights);
        seen.insert(weights);
    }
}

} // namespace Layerscope
