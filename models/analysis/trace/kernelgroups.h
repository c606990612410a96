#pragma once

#include "kerneltotals.h"
#include "runview.h"

namespace Layerscope {

// The calls of one kernel, or of all the kernels of one category.
struct KernelGroup
{
    QString name; // As recorded.
    QString shortName; // No other of the run's groups has it.
    KernelCategory category = KernelCategory::Other; // Of most of its time.
    KernelTotal total;
    int kernels = 1;
    QStringList operators; // Those that launched it, costliest first.
    LaunchShape shape; // Of most of its time; the occupancy is a mean weighted by time.
    int shapes = 0; // How many different ones there are.
};

enum class Copies { LeftOut, Included };

// Most time first.
std::vector<KernelGroup> kernelsByName(const RunView &run, Copies copies = Copies::LeftOut);
std::vector<KernelGroup> kernelsByCategory(const std::vector<KernelGroup> &kernels);

} // namespace Layerscope
