#pragma once

#include "space.h"
#include "steps.h"

namespace Layerscope::XProf {

struct Steps
{
    std::vector<StepMark> marks;
    const EventLine *line = nullptr; // Of the host, if they are marked there.
};

// The device's own steps, or else those that the host marks. Either plane may be null.
Steps stepsOf(const Plane *device, const Plane *host);
// JAX returns before its work is done. If much work begins between the marks, each then lasts until
// the next, and the last until all work has begun.
void extendOverLateWork(Steps &steps, const std::vector<qint64> &workStartsNs);

} // namespace Layerscope::XProf
