#pragma once

#include "figures.h"
#include "stop.h"

namespace Layerscope {

// The layers that have a time, FLOPs and bytes, against their device's roofs.
struct RooflineResult
{
    struct Point
    {
        int run = 0;
        int layer = 0;
        Figures figures;
    };

    RunViews runs; // Those that have points.
    std::vector<Point> points;
};

RooflineResult rooflineOf(const RunViews &runs, const std::stop_token &stop = {});

} // namespace Layerscope
