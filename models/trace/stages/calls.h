#pragma once

#include "timeline.h"

#include <span>

namespace Layerscope {

// The ranges around a call. Scopes form a tree, whose root is the first.
struct Scope
{
    static constexpr quint32 none = 0xFFFFFFFF;

    quint32 parent = 0;
    quint32 label = none; // None for the root, and where another thread's scope is continued.
    quint32 module = none; // The label of the innermost one.
    bool isBackward = false;
    bool isInNode = false; // Of the backward pass.
    bool isOptimizer = false;
    bool isCollective = false;
};

// What the host did that may become a layer.
struct Call
{
    enum Origin : quint8 {
        Operator, // An outermost one.
        Timer,
        Launch, // Outside any operator.
        Unlaunched, // GPU work whose launch is not in the file.
        Early, // The same, launched before the recording began.
    };

    qint64 startNs = 0;
    qint64 ownNs = 0; // On the host.
    TimelineEvent *event = nullptr;
    quint32 lane = 0;
    quint32 inside = 0; // How many of the lane's next events are inside it.
    quint32 scope = 0;
    quint32 moduleCall = 0; // Tells the calls of one module apart.
    quint32 firstWork = 0;
    quint32 workCount = 0;
    qint32 step = -1; // Among those that count in the layers.
    Origin origin = Operator;
    bool isRecursive = false; // A timer inside another of its name.

    bool isLayer() const { return origin == Operator || origin == Timer; }
    std::span<TimelineEvent> events() const { return {event, inside + 1}; }
};

struct Calls
{
    std::vector<Call> all; // By start.
    std::vector<TimelineEvent *> work; // Of one call after another.
    std::vector<Scope> scopes{1};
    // For each lane, the times at which its scope changes.
    std::vector<std::vector<std::pair<qint64, quint32>>> scopeChanges;
    std::vector<quint32> names; // By label: the first label that gives the same layer or scope.

    std::span<TimelineEvent *const> workOf(const Call &call) const
    {
        return std::span(work).subspan(call.firstWork, call.workCount);
    }
    // On the GPU if the trace has any work there, and else on the host.
    qint64 timeNsOf(const Call &call) const;
    quint32 scopeAt(size_t lane, qint64 timeNs) const;
};

// The Nest stage. It finds the calls and their scopes, and gives each its GPU work.
Calls nestEvents(Timeline &timeline);

} // namespace Layerscope
