#pragma once

#include "replaygraph.h"

namespace Layerscope {

// Whether a Python frame is of the interpreter, a framework or an installed package, where users
// change nothing.
bool isLibraryFrame(const QString &name);
// "nets/vit.py(12): forward" gives "forward (vit.py:12)". Other names stay as they are.
QString describeFrame(const QString &name);
// The same frame after an edit has moved it to another line.
QString withoutLineNumber(QString name);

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
