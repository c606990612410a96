#pragma once

#include "passes.h"

namespace Layerscope::Memory {

// Sets each allocation's purpose from its stack and its lifetime. docs/memory.md has the rules.
void inferPurposes(Use &use, const Passes &passes);

} // namespace Layerscope::Memory
