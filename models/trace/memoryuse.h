#pragma once

#include "timeline.h"

namespace Layerscope {

// One device's memory over a recording.
struct MemoryUse
{
    // Who asked for memory: a layer, or else whatever was open on that thread.
    struct Owner
    {
        int layer = -1;
        QString name; // Empty if nothing was.
    };

    struct Holding
    {
        Owner owner;
        double bytes = 0;
        qint64 blocks = 0;
    };

    struct Sample
    {
        qint64 timeNs = 0;
        double allocatedBytes = 0;
        double reservedBytes = 0;
        int layer = -1;
    };

    QString device; // "cpu", "cuda:0"
    std::optional<double> capacityBytes;
    // The file has no totals, so the figures count from what was allocated when it began.
    bool isGrowth = false;
    double startBytes = 0;
    double peakBytes = 0;
    std::optional<double> peakReservedBytes;
    qint64 peakNs = 0;
    Owner peakOwner;
    // What was allocated in the recording and alive at the peak, most first. Nothing without
    // addresses.
    std::optional<std::vector<Holding>> holdings;
    std::vector<Sample> samples; // Thinned, with the highs and lows kept.
};

// What each layer allocated and freed, over the whole recording.
struct LayerMemory
{
    double allocatedBytes = 0;
    double keptBytes = 0;
};

// The events must be in order. It adds to `layers` those of their owners.
MemoryUse memoryUseOf(const std::vector<MemoryEvent> &events, const Timeline &timeline,
                      std::vector<LayerMemory> &layers);

} // namespace Layerscope
