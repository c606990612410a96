#pragma once

#include "flamelayout.h"
#include "memorystate.h"

namespace Layerscope::Memory {

// What is alive at one tick, merged by its callers.
struct StackTree
{
    enum class Frames { Own, All };

    StackTree(const State &state, Frames frames);

    // By node. The first is the root.
    std::vector<SizedNode> nodes;
    QStringList names;
    std::vector<Holding> holdings; // With those of the callees.
};

} // namespace Layerscope::Memory
