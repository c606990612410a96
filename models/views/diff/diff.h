#pragma once

#include "runview.h"
#include "stop.h"
#include "textfilter.h"

namespace Layerscope {

// What changed between two runs of a network. Every layer of either is in exactly one change, so
// the changes add up to the change in the total, unless a time is missing.
struct Diff
{
    enum class Rows {
        Automatic,
        Layers,
        Types,
        Workloads,
        Modules,
        Classes,
        Kernels,
        Repeats, // Layers that do the same work together. Only Automatic leads here.
    };

    // What is set against the other run: its layers, or a stand-in layer for each group.
    struct Side
    {
        RunView rows;
        QList<QList<int>> members; // Of each group.

        QList<int> layersOf(int row) const { return members.isEmpty() ? QList{row} : members[row]; }
    };

    struct Change
    {
        std::optional<int> oldRow;
        std::optional<int> newRow;
        QString name;
        std::optional<double> oldS;
        std::optional<double> newS;
        std::optional<bool> isWithinNoise; // Nothing unless both runs measured a spread.

        bool lacksTime() const
        {
            return newRow && (oldRow ? oldS.has_value() != newS.has_value() : !newS);
        }
        double lostS() const { return lacksTime() ? 0 : newS.value_or(0) - oldS.value_or(0); }
    };

    // The GPU's idle time that a function, range or operator causes, with its callees.
    struct Wait
    {
        QString name;
        double oldS = 0;
        double newS = 0;

        double lostS() const { return newS - oldS; }
    };

    RunView oldRun;
    RunView newRun;
    std::optional<double> oldS;
    std::optional<double> newS;
    QList<Change> changes; // Most time lost first.
    Side oldSide;
    Side newSide;
    Rows rows = Rows::Layers;
    TextFilter filter;
    int matched = 0; // Layers, whatever the rows are.
    bool isMatchedByKernels = false; // Other operators launch the same ones, as with CUDA graphs.
    bool isComparable = false;
    bool areStepsComparable = false; // That takes no matching of layers.
    QStringList notices;
    std::vector<Wait> waits; // From withWaits(). The first explains the change, if any one does.

    // 0.05 for 5% slower.
    std::optional<double> growth() const
    {
        return oldS > 0 && newS ? std::optional(*newS / *oldS - 1) : std::nullopt;
    }
    std::optional<double> stepGrowth() const
    {
        const auto before = oldRun.run ? oldRun.run->stepTimeS : std::nullopt;
        return before && newRun.run->stepTimeS ? std::optional(*newRun.run->stepTimeS / *before - 1)
                                               : std::nullopt;
    }
};

Diff diffRuns(const RunView &oldRun, const RunView &newRun, const std::stop_token &stop = {});

// Other changes for the same totals. A filter leaves out some, so the rest no longer add up.
Diff regrouped(Diff diff, Diff::Rows rows, const TextFilter &filter,
               const std::stop_token &stop = {});

// The timed networks.
RunViews diffCandidates(RunViews runs);
// The two runs that the user most likely wants to see: the first comparable pair, starting from
// the baseline; else the first two.
std::pair<RunId, RunId> likelyPair(const RunViews &runs, RunId baseline,
                                   const std::stop_token &stop = {});

} // namespace Layerscope
