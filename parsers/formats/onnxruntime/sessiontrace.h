#pragma once

#include "node.h"
#include "trace.h"
#include "tracebuilder.h"

namespace Layerscope::OnnxRuntime {

inline const QString nodeSuffix = QStringLiteral("_kernel_time");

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

struct SessionTrace
{
    TraceBuilder trace;
    std::vector<quint32> signatures; // By label.
    bool hasMovedKernels = false;
};

// Each call is a step, and the first of several is the warm-up. There is a node for each signature.
SessionTrace traceOf(const Trace::Recording &recording, const std::vector<Node> &nodes,
                     const std::vector<const ModelRun *> &calls);

} // namespace Layerscope::OnnxRuntime
