#pragma once

#include <QtGlobal>

#include <functional>
#include <span>
#include <vector>

namespace Layerscope {

constexpr qsizetype usualSliceSize = 1 << 14;

// Calls `work` on all cores, for slices that together make up [0, count), and waits for it.
// A count within one slice stays on the calling thread, as does a call from within `work`.
void forSlices(qsizetype count, const std::function<void(qsizetype begin, qsizetype end)> &work,
               qsizetype sliceSize = usualSliceSize);

// What `work` makes of each slice of the items, in their order. There is at least one slice, and
// they do not depend on the number of cores, so neither does a sum of them.
template<typename Items, typename Work>
auto mapSlices(const Items &items, const Work &work)
{
    const std::span all(std::data(items), size_t(std::size(items)));
    std::vector<decltype(work(all))> results(1 + (std::ssize(all) - 1) / usualSliceSize);
    forSlices(std::ssize(all), [&](qsizetype begin, qsizetype end) {
        results[begin / usualSliceSize] = work(all.subspan(begin, end - begin));
    });
    return results;
}

} // namespace Layerscope
