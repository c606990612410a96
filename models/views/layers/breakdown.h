#pragma once

#include "figures.h"

namespace Layerscope {

enum class Measure { Time, Flops, Parameters };

std::optional<double> sizeOf(const RunView &run, const Layer &layer, Measure measure);

// A block of an icicle. Its children lie within its extent, largest first.
struct BreakdownBlock
{
    QString name;
    int depth = 0;
    double start = 0;
    double size = 0;
    QList<int> layers; // In ascending order.
};

// By module where the layers have modules, else by type and then workload; single layers come
// last. Numbered copies of a module, and the layers in them, are merged. The first block is the
// whole. Blocks under `smallestShare` of it are left out.
QList<BreakdownBlock> breakDown(const RunView &run, const QList<int> &layers, Measure measure,
                                double smallestShare = 1e-4);

} // namespace Layerscope
