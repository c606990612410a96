#pragma once

#include <vector>

namespace Layerscope {

// Asks the system for large pages, where it gives them only on request. Filling hundreds of
// megabytes then takes few page faults.
void preferHugePages(void *start, std::size_t bytes);

template<typename Item>
void reserveInHugePages(std::vector<Item> &items, std::size_t count)
{
    items.reserve(count);
    preferHugePages(items.data(), items.capacity() * sizeof(Item));
}

} // namespace Layerscope
