#pragma once

#include "pythonframes.h"
#include "replaygraph.h"

namespace Layerscope {

// What a chain's threads were inside at one time. Each part may be null.
struct HostPlace
{
    HostPlace(const Timeline &timeline, const ReplayGraph::Chain &chain, TimeSpan span);

    // The innermost that is no library's, which is where a change would be made.
    const EventLabel *ownFunction() const;
    // That, or else the innermost of all.
    const EventLabel *function() const;
    // The user's function, or else range. Empty if there is neither.
    QString inProgram() const;

    const EventLabel *loader = nullptr;
    const EventLabel *call = nullptr; // The outermost operator, or else a call of the GPU's API.
    const EventLabel *range = nullptr;
    const EventLabel *ownRange = nullptr; // The innermost module or range that no framework opened.
    std::vector<const EventLabel *> frames;
    int layer = -1;
};

} // namespace Layerscope
