#pragma once

#include "findings.h"
#include "memoryuse.h"

namespace Layerscope {

// "aten::mul #3 in Qwen2MLP_23"; empty if nothing was open.
QString ownerName(const RunView &run, const MemoryUse::Owner &owner);
// The peak, and what ran then.
QString describeMemory(const RunView &run, const MemoryUse &use);
// "memory-spike" and "memory-reserved".
Findings memoryFindings(const RunView &run);

} // namespace Layerscope
