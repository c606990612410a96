#pragma once

#include "calltree.h"
#include "chartspec.h"

namespace Layerscope {

enum class CallMeasure { GpuAndIdle, Gpu, Idle, Host };

double timeOf(const CallCosts &costs, CallMeasure measure);

// The tree turned over: its top level is where the time is spent, and the callers lie beneath.
CallTree bottomUp(const CallTree &tree, CallMeasure measure);
// Without the nodes that hold under a thousandth of the whole, and with the largest child first.
CallTree pruned(const CallTree &tree, CallMeasure measure);

// Of a pruned tree.
ChartSpec flameGraph(const CallTree &tree, CallMeasure measure, const RunView &run,
                     const Caption &caption);

} // namespace Layerscope
