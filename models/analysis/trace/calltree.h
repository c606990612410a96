#pragma once

#include "runview.h"
#include "split.h"
#include "stop.h"

namespace Layerscope {

// What a part of the program costs in each step, or in a recording without steps.
struct CallCosts
{
    double gpuS = 0; // Of the work that it launches.
    double hostS = 0;
    Split waits; // The GPU's idle time while it ran, by cause.

    double idleS() const { return waits.idleS(); }
    CallCosts &operator+=(const CallCosts &other);
};

// The functions, ranges and outermost operators of a trace, merged by their paths.
struct CallTree
{
    enum class Frames { Own, All };

    struct Node
    {
        QString name;
        int parent = -1;
        int depth = 0;
        double calls = 0;
        CallCosts own;
        CallCosts total; // With its callees.
        TimeSpan longest; // Of its calls.
    };

    // The deepest node that holds 85% of that, or else the largest below the root. Null
    // if even that holds under a tenth.
    const Node *holderOfMost(const std::function<double(const CallCosts &)> &measure) const;
    // One node for each name, whose parent means nothing. A recursive call counts once.
    std::vector<Node> byName() const;

    std::vector<Node> nodes; // The first is the root, and a parent comes before its children.
    bool hasFunctions = false;
};

// It reads the run's events, and has no nodes if that fails.
CallTree callTreeOf(const RunView &run, CallTree::Frames frames = CallTree::Frames::Own,
                    const std::stop_token &stop = {});

} // namespace Layerscope
