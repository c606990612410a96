#include "memoryuse.h"

#include "leaks.h"
#include "profile.h"
#include "purposes.h"

namespace Layerscope::Memory {

const Allocation *Use::madeAt(Tick tick) const
{
    const quint32 index = levels[tick].allocation;
    return index != Level::noAllocation && allocations[index].begin == tick ? &allocations[index]
                                                                            : nullptr;
}

void Use::analyse(std::optional<std::vector<Tick>> stepStarts)
{
    peak = Tick(std::ranges::max_element(levels, {}, &Level::allocatedBytes) - levels.begin());
    // The host's allocator reserves nothing.
    if (const double most = std::ranges::max(levels, {}, &Level::reservedBytes).reservedBytes;
        most > 0)
        peakReservedBytes = most;
    if (!hasLifetimes)
        return;
    const Passes passes(*this);
    inferPurposes(*this, passes);
    if (!stepStarts)
        stepStarts = findStepStarts(*this, passes);
    steps = std::ssize(*stepStarts);
    leaks = findLeaks(*this, passes, *stepStarts);
}

bool mattersMore(const Use &one, const Use &other)
{
    const auto importance = [](const Use &use) {
        return std::tuple(use.device != u"cpu", !use.failures.empty(), use.peakBytes());
    };
    return importance(one) > importance(other);
}

qsizetype addTo(Run &run, Use use)
{
    const auto place = std::ranges::find_if(
        run.memory, [&](const auto &other) { return mattersMore(use, *other); });
    const qsizetype position = place - run.memory.begin();
    run.memory.insert(place, std::make_shared<const Use>(std::move(use)));
    return position;
}

} // namespace Layerscope::Memory
