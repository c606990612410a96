#pragma once

#include <QtGlobal>

#include <functional>

namespace Layerscope {

constexpr qsizetype usualSliceSize = 1 << 14;

// For `count` items that hold `elements` between them.
constexpr qsizetype sliceSizeFor(qsizetype count, qsizetype elements)
{
    return 1 + count / (1 + elements / usualSliceSize);
}

// Calls `work` on all cores, for slices that together make up [0, count), and waits for it.
// A count within one slice stays on the calling thread.
void forSlices(qsizetype count, const std::function<void(qsizetype begin, qsizetype end)> &work,
               qsizetype sliceSize = usualSliceSize);

} // namespace Layerscope
