#pragma once

#include "trace.h"

#include <QHash>

namespace Layerscope::OnnxRuntime {

// One node, run once.
struct Execution
{
    const Trace::Event *event;
    std::vector<const Trace::Event *> kernels;
};

// One inference call.
struct ModelRun
{
    const Trace::Event *event = nullptr; // Null if the file has nodes but no such event.
    std::vector<const Execution *> nodes;
};

using LayersOfNodes = QHash<const Execution *, int>;

// Each call is a step. The first of several is the warm-up.
void addTimeline(const Trace::Recording &recording, const std::vector<const ModelRun *> &calls,
                 const LayersOfNodes &layers, bool keepsEvents, Run &run);

} // namespace Layerscope::OnnxRuntime
