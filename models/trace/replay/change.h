#pragma once

#include "replaygraph.h"

namespace Layerscope {

enum class Assumption : quint8 { FastLoader, Graphs, NoSync, Overlap, NoStraggler };

// Some of one rank's events. One on the host takes the GPU work that is launched in it along.
struct EventPick
{
    std::vector<bool> labels; // Either may be empty.
    std::vector<bool> layers;

    bool takes(const TimelineEvent &event) const
    {
        return (event.label < labels.size() && labels[event.label])
               || (event.layer >= 0 && size_t(event.layer) < layers.size() && layers[event.layer]);
    }
};

struct Speedup
{
    std::vector<EventPick> picks; // By rank.
    double timeLeft = 1; // 0.5 makes them twice as fast, and 0 removes them.
};

// What is different about a program in a replay.
struct Change
{
    static constexpr size_t mostSpeedups = 30;
    // A longer pause is not the cost of a launch, so a graph does not remove it.
    static constexpr qint64 longestCapturedNs = 1'000'000;

    bool assumes(Assumption assumption) const { return assumptions.contains(assumption); }
    bool isEmpty() const { return assumptions.isEmpty() && speedups.empty(); }

    QList<Assumption> assumptions;
    std::vector<Speedup> speedups;
};

// For each node, the share that the change leaves of the host time or the work that leads to it.
std::vector<float> sharesLeft(const ReplayGraph &graph, const Change &change);

} // namespace Layerscope
