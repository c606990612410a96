#include "hugepages.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace Layerscope {

void preferHugePages([[maybe_unused]] void *start, [[maybe_unused]] size_t bytes)
{
#ifdef __linux__
    constexpr size_t hugePage = 2 << 20;
    if (std::align(hugePage, hugePage, start, bytes))
        madvise(start, bytes - bytes % hugePage, MADV_HUGEPAGE);
#endif
}

} // namespace Layerscope
