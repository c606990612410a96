#pragma once

#include "eventkind.h"

#include <span>

namespace Layerscope::PyTorch {

using Events = std::span<const Trace::Event *const>;

// A clock that counts whole microseconds makes a short event start as its parent ends.
inline bool isAfter(const Trace::Event *event, const Trace::Event *range)
{
    return event->startNs > range->endNs()
           || (event->startNs == range->endNs() && event->durationNs > 0);
}

// Where a call was made. Equal scopes are one entry.
struct Scope
{
    QString path; // Of the modules and annotations around it.
    QString module; // The innermost nn.Module, which names the same place in every step.
    bool isBackward = false;
    bool isOptimizer = false;
    bool isCollective = false;
};

// One call of an outermost operator, or GPU work that no operator launched.
struct Call
{
    enum Origin : quint8 {
        Operator,
        Bare, // Launched by a graph replay, a compiled region or a custom autograd function.
        Unattributed,
    };

    const Trace::Event *event = nullptr; // The operator's, or else the kernel's.
    qint64 startNs = 0; // On the host, so a kernel's is its launch.
    const Trace::Event *const *firstInside = nullptr; // In its lane.
    quint32 insideCount = 0;
    quint32 scope = 0;
    quint32 moduleCall = 0; // Tells the calls of one module apart.
    Origin origin = Operator;

    Events inside() const { return {firstInside, insideCount}; }
};

// The calls of one process, in order of time.
struct Process
{
    QString id;
    std::vector<int> lanes;
    std::vector<const Trace::Event *> steps;
    std::vector<const Trace::Event *> iterations; // Of a serving engine.
    std::vector<Call> calls;
    std::vector<std::pair<quint32, const Trace::Event *>> gpuWork; // With its call, in their order.
    std::vector<qint64> kernelLaunchesNs; // When each began.
    std::vector<qint64> lostLaunchesNs; // Those whose kernels are not in the file.
    const Trace::Event *firstCompiled = nullptr;
    // Those with a sequence number, which ties a backward node to the operator that made it.
    std::vector<std::pair<const Trace::Event *, quint32>> numberedForward; // With their scopes.
    std::vector<const Trace::Event *> numberedBackward;
};

struct Calls
{
    std::vector<std::vector<const Trace::Event *>> hostLanes; // Calls point into them.
    std::vector<Scope> scopes;
    std::vector<Process> processes;
    std::vector<const Trace::Event *> unlaunched; // GPU work from before the recording began.
    bool hasGpuRanges = false; // The calls' own durations are GPU time.
};

// Nests the host's events, and gives each piece of GPU work to the call that launched it.
Calls findCalls(const Trace::Recording &recording, const std::vector<Traits> &traits);

} // namespace Layerscope::PyTorch
