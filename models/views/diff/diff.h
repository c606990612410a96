#pragma once

#include "runview.h"
#include "stop.h"

namespace Layerscope {

// What changed between two runs of a network. Every layer of either is in exactly one change, so
// the changes add up to the change in the total, unless a time is missing.
struct Diff
{
    struct Change
    {
        std::optional<int> oldLayer;
        std::optional<int> newLayer;
        QString name;
        std::optional<double> oldS;
        std::optional<double> newS;
        std::optional<bool> isWithinNoise; // Nothing unless both runs measured a spread.

        bool lacksTime() const
        {
            return newLayer && (oldLayer ? oldS.has_value() != newS.has_value() : !newS);
        }
        double lostS() const { return lacksTime() ? 0 : newS.value_or(0) - oldS.value_or(0); }
    };

    RunView oldRun;
    RunView newRun;
    std::optional<double> oldS;
    std::optional<double> newS;
    QList<Change> changes; // Most time lost first.
    int matched = 0;
    bool isComparable = false;
    QStringList notices;

    // 0.05 for 5% slower.
    std::optional<double> growth() const
    {
        return oldS > 0 && newS ? std::optional(*newS / *oldS - 1) : std::nullopt;
    }
};

Diff diffRuns(const RunView &oldRun, const RunView &newRun, const std::stop_token &stop = {});

// The timed networks.
RunViews diffCandidates(RunViews runs);
// The two runs that the user most likely wants to see: the first comparable pair, starting from
// the baseline; else the first two.
std::pair<RunId, RunId> likelyPair(const RunViews &runs, RunId baseline,
                                   const std::stop_token &stop = {});

struct Verdict
{
    enum class Outcome { Passes, Regressed, CannotJudge };

    Outcome outcome = Outcome::Passes;
    QString reason; // Empty if it passes.
};

// It passes only on evidence: what is missing is never a gain.
Verdict judge(const Diff &diff, double allowedGrowth);

} // namespace Layerscope
