#include "leaks.h"

#include "steps.h"

#include <map>
#include <numeric>

namespace Layerscope::Memory {
namespace {

// A model's blocks repeat too, so a step is a return to the line that calls the model, and to the
// first line of its outermost forward function.
std::vector<Tick> returnsToTheModel(const Use &use, Stage modelStage)
{
    std::map<std::pair<NodeId, int>, std::vector<Tick>> returns;
    std::optional<std::pair<NodeId, int>> previous;
    for (const Allocation &block : use.allocations) {
        const CallStacks::Stack &stack = use.stackOf(block);
        const std::pair place(stack.callSite, stack.forwardLine);
        if (block.begin > 0 && std::exchange(previous, place) != place && stack.stage == modelStage)
            returns[place].push_back(block.begin - 1);
    }
    std::vector<Tick> most;
    std::optional<NodeId> callSite;
    for (const auto &[place, ticks] : returns) {
        if (std::exchange(callSite, place.first) != place.first && ticks.size() > most.size())
            most = ticks;
    }
    return most;
}

struct Growth
{
    qsizetype step = 0; // The last in which it changed.
    std::vector<double> bytes; // Of each step in which it did.
    qint64 blocks = 0;
};

} // namespace

std::vector<Tick> findStepStarts(const Use &use, const Passes &passes)
{
    std::vector<Tick> starts;
    for (const Stage stage : {Stage::Optimizer, Stage::Backward}) {
        for (const Passes::Pass &pass : passes.of(stage))
            starts.push_back(pass.first - 1);
        if (std::ssize(starts) >= fewestStepsForLeaks)
            return starts;
        starts.clear();
    }
    starts = returnsToTheModel(use, passes.modelStage());
    return std::ssize(starts) >= fewestStepsForLeaks ? starts : std::vector<Tick>();
}

std::vector<Leak> findLeaks(const Use &use, const Passes &passes,
                            const std::vector<Tick> &stepStarts)
{
    if (std::ssize(stepStarts) < fewestStepsForLeaks)
        return {};
    // The first step warms up, and is left out if the others suffice.
    const qsizetype first = std::ssize(stepStarts) > fewestStepsForLeaks ? 1 : 0;
    const qsizetype steps = std::ssize(stepStarts) - 1 - first;
    std::vector<Growth> growths(use.stacks->owners().size());
    for (qsizetype step = 0; step < steps; ++step) {
        for (Tick tick = stepStarts[first + step] + 1; tick <= stepStarts[first + step + 1];
             ++tick) {
            if (use.levels[tick].allocation == Use::Level::noAllocation)
                continue;
            const Allocation &block = use.allocations[use.levels[tick].allocation];
            // A pipeline piles up several forward passes, which its backward passes then free.
            if (block.purpose == Purpose::Activations && passes.isIn(Stage::Backward, block.end))
                continue;
            Growth &growth = growths[use.stackOf(block).owner];
            if (std::exchange(growth.step, step) != step || growth.bytes.empty())
                growth.bytes.push_back(0);
            const int sign = block.begin == tick ? 1 : -1;
            growth.bytes.back() += sign * double(block.bytes);
            growth.blocks += sign;
        }
    }

    std::vector<Leak> leaks;
    for (int owner = 0; owner < std::ssize(growths); ++owner) {
        const Growth &growth = growths[owner];
        const auto growing = std::ranges::count_if(growth.bytes, [](double by) { return by > 0; });
        const double grownBytes = std::reduce(growth.bytes.begin(), growth.bytes.end());
        // A tensor whose size varies can grow a few times in a row by chance.
        const bool isEvidence = growth.blocks >= growing || growing >= 5;
        if (10 * growing >= 9 * steps && isEvidence && grownBytes > 0)
            leaks.push_back({owner, medianOf(growth.bytes)});
    }
    std::ranges::stable_sort(leaks, std::greater(), &Leak::bytesPerStep);
    return leaks;
}

} // namespace Layerscope::Memory
