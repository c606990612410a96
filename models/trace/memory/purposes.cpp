#include "purposes.h"

#include <map>

namespace Layerscope::Memory {
namespace {

class PurposeFinder
{
public:
    PurposeFinder(const Use &use, const Passes &passes)
        : m_use(use)
        , m_passes(passes)
        , m_failure(use.failures.empty() ? never : use.failures.back().tick)
    {}

    Purpose purposeOf(const Allocation &block) const
    {
        const Stage stage = m_use.stackOf(block).stage;
        if (stage == Stage::Backward)
            return ofBackward(block);
        if (m_passes.isIn(Stage::Backward, block.end) && stage != Stage::Setup
            && !m_passes.isIn(Stage::Backward, block.begin))
            return Purpose::Activations;
        if (stage == Stage::Optimizer)
            return ofOptimizer(block);
        if (stage == Stage::Setup)
            return ofSetup(block);
        if (block.begin == 0)
            return m_passes.isIn(Stage::Optimizer, block.end) && stage != Stage::Forward
                       ? Purpose::OptimizerState
                       : Purpose::Unclassified;
        return ofOtherCode(block, stage == Stage::Forward);
    }

private:
    // An error unwinds the program and frees everything, so what is alive then counts as kept.
    bool isKeptUntil(const Allocation &block, Tick tick) const
    {
        return block.end > std::min(tick, m_use.lastTick())
               || (m_failure < tick && block.isAliveAt(m_failure));
    }

    Purpose ofSetup(const Allocation &block) const
    {
        const Passes::Pass *pass = m_passes.atOrAfter(Stage::Forward, block.begin);
        return isKeptUntil(block, pass ? std::max(pass->first, block.begin) : never)
                   ? Purpose::Parameters
                   : Purpose::Temporaries;
    }

    Purpose ofOptimizer(const Allocation &block) const
    {
        const Passes::Pass *pass = m_passes.atOrAfter(Stage::Optimizer, block.begin);
        return block.begin == 0 || isKeptUntil(block, pass->nextFirst) ? Purpose::OptimizerState
                                                                       : Purpose::Temporaries;
    }

    Purpose ofBackward(const Allocation &block) const
    {
        const Passes::Pass *pass = m_passes.atOrAfter(Stage::Backward, block.begin);
        // Only the end of a pass tells its gradients from its temporaries.
        if (block.begin == 0 || (m_failure < pass->nextFirst && block.isAliveAt(m_failure)))
            return Purpose::Unclassified;
        return block.isAliveAt(pass->nextStage == Stage::Optimizer ? pass->nextFirst : pass->last)
                   ? Purpose::Gradients
                   : Purpose::Temporaries;
    }

    Purpose ofOtherCode(const Allocation &block, bool isForward) const
    {
        const Passes::Pass *backward = m_passes.atOrAfter(Stage::Backward, block.begin);
        if (backward && block.end <= backward->first)
            return Purpose::Temporaries;
        return isForward && (block.end != never || block.isAliveAt(m_failure))
                   ? Purpose::Activations
                   : Purpose::Unclassified;
    }

    const Use &m_use;
    const Passes &m_passes;
    Tick m_failure;
};

// Blocks from before the recording have no stack. But each gradient has a parameter of its size,
// and an optimizer keeps one or two more.
void matchOlderBlocksToGradients(Use &use, const Passes &passes)
{
    const std::vector<Passes::Pass> &backward = passes.of(Stage::Backward);
    std::map<qint64, size_t> gradients;
    std::map<qint64, std::vector<Allocation *>> older;
    for (Allocation &block : use.allocations) {
        if (block.purpose == Purpose::Gradients && block.isAliveAt(backward.back().last))
            ++gradients[block.bytes];
        else if (block.stack == StackId::BeforeRecording && block.end == never)
            older[block.bytes].push_back(&block);
    }
    for (const auto &[bytes, count] : gradients) {
        const std::vector<Allocation *> &blocks = older[bytes];
        const bool hasState = !passes.of(Stage::Optimizer).empty()
                              && (blocks.size() == 2 * count || blocks.size() == 3 * count);
        for (size_t index = 0; index < blocks.size() && (index < count || hasState); ++index)
            blocks[index]->purpose = index < count ? Purpose::Parameters : Purpose::OptimizerState;
    }
}

} // namespace

void inferPurposes(Use &use, const Passes &passes)
{
    const PurposeFinder finder(use, passes);
    for (Allocation &block : use.allocations)
        block.purpose = finder.purposeOf(block);
    matchOlderBlocksToGradients(use, passes);
}

} // namespace Layerscope::Memory
