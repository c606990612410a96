#pragma once

#include "memoryuse.h"

namespace Layerscope::Memory {

// The forward passes, backward passes and optimizer steps that the allocations' stacks show.
class Passes
{
public:
    struct Pass
    {
        Stage stage = Stage::Other;
        Tick first = 0; // Of its allocations.
        Tick last = 0;
        Tick nextFirst = never; // Of the pass that follows, as is the next.
        Stage nextStage = Stage::Other;
    };

    explicit Passes(const Use &use);

    // Forward, or Other in a program that has no modules.
    Stage modelStage() const { return m_modelStage; }
    const std::vector<Pass> &of(Stage stage) const { return m_passes[size_t(stage)]; }
    // The first of that stage that has not ended before the tick. Null if there is none.
    const Pass *atOrAfter(Stage stage, Tick tick) const;
    bool isIn(Stage stage, Tick tick) const;

private:
    void takeInLastReleases(const Use &use);

    Stage m_modelStage = Stage::Other;
    std::array<std::vector<Pass>, size_t(Stage::Backward) + 1> m_passes;
};

} // namespace Layerscope::Memory
