#pragma once

#include "timeline.h"

namespace Layerscope {

// Calls of GPU work, added up.
struct KernelTotal
{
    EventLabel label;
    qint64 calls = 0;
    double timeS = 0;
    double deviationsS2 = 0; // The sum of squares about the mean. NaN if a table gives no spread.
    double shortestS = std::numeric_limits<double>::infinity();
    double longestS = 0;
    TimeSpan longest;
    double perIterationS = 0; // Of the calls that are in a layer, so these add up to the layers.
    QList<int> layers;

    std::optional<double> spreadS() const;
    // Keeps its own label. Layers may then repeat.
    KernelTotal &operator+=(const KernelTotal &other);
};

// One for each label of a kernel or a copy. The layers' times are means over `iterations`.
std::vector<KernelTotal> kernelTotals(const Timeline &timeline, int iterations);

} // namespace Layerscope
