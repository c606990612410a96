#pragma once

#include "replaygraph.h"

namespace Layerscope {

enum class Assumption : quint8 { FastLoader, Graphs, NoSync, Overlap, NoStraggler };

// Which way to take what a trace leaves open.
enum class Outlook : quint8 { Best, Likely, Worst };

// Some of one rank's time. Each part may be empty.
struct EventPick
{
    // An event on the host that these two pick takes along the GPU work that is launched in it.
    std::vector<bool> labels;
    std::vector<bool> layers;
    std::vector<bool> work; // On the GPU, by its id.
    std::vector<TimeSpan> hostSpans; // Of the chain that runs the steps, without their GPU work.

    bool goesByName() const { return !labels.empty() || !layers.empty(); }
    bool takes(const TimelineEvent &event) const
    {
        return (event.label < labels.size() && labels[event.label])
               || (event.layer >= 0 && size_t(event.layer) < layers.size() && layers[event.layer]);
    }
};

struct Speedup
{
    struct Range
    {
        double atBest = 1;
        double atWorst = 1;
    };

    double timeLeftAt(Outlook outlook) const
    {
        if (!range || outlook == Outlook::Likely)
            return timeLeft;
        return outlook == Outlook::Best ? range->atBest : range->atWorst;
    }

    std::vector<EventPick> picks; // By rank.
    double timeLeft = 1; // 0.5 makes them twice as fast, and 0 removes them.
    // One with a range stands for new code. That replaces the old, so where two such meet, only the
    // faster one counts.
    std::optional<Range> range;
};

// What is different about a program in a replay.
struct Change
{
    static constexpr size_t mostSpeedups = 30;
    // A longer pause is not the cost of a launch, so a graph does not remove it.
    static constexpr qint64 longestCapturedNs = 1'000'000;

    bool assumes(Assumption assumption) const { return assumptions.contains(assumption); }
    bool isEmpty() const { return assumptions.isEmpty() && speedups.empty() && !withoutProfiler; }
    bool hasRanges() const
    {
        return std::ranges::any_of(speedups,
                                   [](const Speedup &one) { return one.range.has_value(); });
    }
    void add(const Change &other)
    {
        assumptions += other.assumptions;
        speedups.insert(speedups.end(), other.speedups.begin(), other.speedups.end());
    }

    QList<Assumption> assumptions;
    std::vector<Speedup> speedups;
    std::shared_ptr<const std::vector<float>> withoutProfiler; // From sharesWithoutProfiler().
};

// For each node, the share that the change leaves of the host time or the work that leads to it.
std::vector<float> sharesLeft(const ReplayGraph &graph, const Change &change, Outlook outlook);

} // namespace Layerscope
