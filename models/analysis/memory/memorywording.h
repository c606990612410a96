#pragma once

#include "findings.h"
#include "holdings.h"

namespace Layerscope::Memory {

// The layer, such as "aten::mul #3 in Qwen2MLP_23", or else the owner.
QString layerName(const RunView &run, const Use &use, StackId stack);
// Of the allocation that makes the peak. Empty if the peak is at the start.
QString peakLayerName(const RunView &run, const Use &use);
// The owner's name, fit to begin a sentence.
QString ownerInSentence(const Use &use, StackId stack);

// The largest leak, if it is large enough to matter. Else null.
const Leak *notableLeak(const Use &use);
QString describeLeak(const Use &use, const Leak &leak);
// The level at that tick, and what holds most of it.
QString describeLevel(const Use &use, Tick tick, const std::vector<Holding> &owners);
// Empty unless the allocator reserves far more than it uses.
QString describeReserves(const Use &use);
// The answer: why memory ran out, or else what leaks, or else what fills the peak.
QString describeMemory(const Use &use);

// "out-of-memory", "memory-leak", "memory-spike" and "memory-reserved".
Findings memoryFindings(const RunView &run);

} // namespace Layerscope::Memory
