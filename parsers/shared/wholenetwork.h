#pragma once

#include "profile.h"

namespace Layerscope {

// The one row of a benchmark's run. Runs are compared by its name, so that is never translated.
inline Layer wholeNetworkLayer(double timeS, Place place, const QString &sourceText)
{
    return {.name = "whole network",
            .timeS = timeS,
            .role = Role::WholeNetwork,
            .place = place,
            .sourceText = sourceText};
}

} // namespace Layerscope
