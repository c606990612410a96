#pragma once

#include <algorithm>
#include <span>

namespace Layerscope {

// A stable sort that is quick on what is mostly in order: writers list one kind of event, or one
// thread, after another.
template<typename T, typename IsBefore>
void sortRuns(std::span<T> items, const IsBefore &isBefore)
{
    if (std::ranges::is_sorted(items, isBefore))
        return;
    const size_t half = items.size() / 2;
    sortRuns(items.first(half), isBefore);
    sortRuns(items.subspan(half), isBefore);
    const auto middle = items.begin() + std::ptrdiff_t(half);
    // Only where the halves overlap is there anything to merge.
    std::inplace_merge(std::upper_bound(items.begin(), middle, *middle, isBefore), middle,
                       std::lower_bound(middle, items.end(), *(middle - 1), isBefore), isBefore);
}

} // namespace Layerscope
