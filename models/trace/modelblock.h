#pragma once

#include "timeline.h"

#include <span>

namespace Layerscope {

enum class BlockPart : quint8 { Attention, Mlp, Experts, Normalization, Communication };

// Its spelling in modules, CSV and JSON.
QString blockPartKey(BlockPart part);

// The block that a transformer repeats, inferred from the order of a step's kernels alone.
struct ModelBlock
{
    struct Kernel
    {
        QString name;
        BlockPart part = BlockPart::Mlp;
        double timeS = 0; // In all copies together.
        TimeSpan example;
    };

    int copies = 0;
    std::vector<Kernel> kernels; // In order.
};

// Where the copies lie among a step's kernels.
struct BlockLayout
{
    std::vector<size_t> borders; // Where each copy begins, and where the last one ends.
    size_t typical = 0;
    std::vector<BlockPart> parts; // Of each of the step's kernels.
};

using KernelSequence = std::span<TimelineEvent *const>;

// Nothing unless something with attention and products repeats, and holds half of the products.
std::optional<BlockLayout> findBlocks(const Timeline &timeline, KernelSequence kernels);
ModelBlock foldBlocks(const Timeline &timeline, KernelSequence kernels, const BlockLayout &layout);

} // namespace Layerscope
