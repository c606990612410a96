#pragma once

#include "timeline.h"

#include <QStringList>

namespace Layerscope {

// What the user has said about lanes, by their titles, so that it holds for the next trace too.
struct LaneChoices
{
    QStringList pinned;
    QStringList hidden;
    QStringList order; // These come first.
    QString filter; // Pinned lanes pass it always.
};

struct ShownLane
{
    size_t lane = 0;
    bool isPinned = false;
    bool isQuiet = false; // A stream that does next to nothing, beside others that do too.
};

// From the top. Unless the user says otherwise, the GPU's lanes come first, since the host's may be
// very deep.
std::vector<ShownLane> shownLanes(const Timeline &timeline, const LaneChoices &choices = {});
// By lane.
std::vector<bool> laneMask(const Timeline &timeline, const std::vector<ShownLane> &shown);

} // namespace Layerscope
