#pragma once

#include "memoryuse.h"

namespace Layerscope::Memory {

// A segment at one tick, cut into its blocks.
struct SegmentLayout
{
    struct Piece
    {
        qint64 offset = 0;
        qint64 bytes = 0;
        std::optional<StackId> stack; // Nothing if it is free.
    };

    Segment segment;
    std::vector<Piece> pieces; // In order, and without gaps.
    qint64 freeBytes = 0;
    qint64 largestFreeBytes = 0;
};

// By address. Empty for a trace, which does not record them.
std::vector<SegmentLayout> segmentsAt(const Use &use, Tick tick);

} // namespace Layerscope::Memory
