#pragma once

#include "holdings.h"
#include "outofmemory.h"
#include "runview.h"

namespace Layerscope::Memory {

// One device of a run.
struct Device
{
    RunView run;
    std::shared_ptr<const Use> use;
};

// What the view is about: a device at one tick.
struct State : Device
{
    State(Device device, Tick tick)
        : Device(std::move(device))
        , tick(tick)
        , holdings(holdingsAt(*use, tick))
        , owners(byOwner(*use, holdings))
        , outOfMemory(lastOutOfMemory(*use))
    {}

    double bytes() const { return use->levels[tick].allocatedBytes; }

    Tick tick;
    std::vector<Holding> holdings;
    std::vector<Holding> owners;
    std::optional<OutOfMemory> outOfMemory;
};

} // namespace Layerscope::Memory
