#include "passes.h"

namespace Layerscope::Memory {

Passes::Passes(const Use &use)
{
    const auto isForward = [&](const Allocation &block) {
        return block.begin > 0 && use.stackOf(block).stage == Stage::Forward;
    };
    if (std::ranges::any_of(use.allocations, isForward))
        m_modelStage = Stage::Forward;
    Pass *open = nullptr;
    for (const Allocation &block : use.allocations) {
        const Stage stage = use.stackOf(block).stage;
        // Other code, such as a loader's thread, may allocate in the middle of a pass.
        if (block.begin == 0
            || (stage != m_modelStage && stage != Stage::Optimizer && stage != Stage::Backward))
            continue;
        if (open && open->stage != stage) {
            open->nextFirst = block.begin;
            open->nextStage = stage;
        }
        if (!open || open->stage != stage)
            open = &m_passes[size_t(stage)].emplace_back(Pass{stage, block.begin});
        open->last = block.begin;
    }
    takeInLastReleases(use);
}

// A backward pass ends by releasing its temporaries, and the gradients may follow them at once.
void Passes::takeInLastReleases(const Use &use)
{
    // Under context="alloc", a release only repeats the stack of its allocation.
    if (std::ranges::all_of(use.allocations, [&](const Allocation &block) {
            return block.begin == 0 || block.end == never
                   || use.levels[block.end].releasedIn == use.stackOf(block).stage;
        }))
        return;
    for (Pass &pass : m_passes[size_t(Stage::Backward)]) {
        while (pass.last < use.lastTick()
               && use.levels[pass.last + 1].releasedIn == Stage::Backward)
            ++pass.last;
    }
}

const Passes::Pass *Passes::atOrAfter(Stage stage, Tick tick) const
{
    const auto found = std::ranges::lower_bound(of(stage), tick, {}, &Pass::last);
    return found == of(stage).end() ? nullptr : &*found;
}

bool Passes::isIn(Stage stage, Tick tick) const
{
    const Pass *pass = atOrAfter(stage, tick);
    return pass && pass->first <= tick;
}

} // namespace Layerscope::Memory
