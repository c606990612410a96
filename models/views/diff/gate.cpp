#include "gate.h"

#include "quantity.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

using enum Verdict::Outcome;

bool exceeds(double growth, double allowedGrowth)
{
    // Growth of exactly the threshold must not fail on its last binary digit.
    return growth > allowedGrowth + 1e-12;
}

// The part of the file's own total that the listed layers explain.
double coverageOf(const RunView &run, double listedS)
{
    return run.run->statedTimeS > 0 ? listedS / *run.run->statedTimeS : 1;
}

Verdict judgeLayers(const Diff &diff, double allowedGrowth)
{
    if (!diff.growth())
        return {CannotJudge, Tr::tr("the old total is zero")};
    if (exceeds(*diff.growth(), allowedGrowth))
        return {Regressed, Tr::tr("the total grew by %1").arg(formatShare(*diff.growth()))};

    // Where much of the time is in no listed layer, only the files' own totals are evidence.
    constexpr double enoughCoverage = 0.9;
    const double coverage =
        std::min(coverageOf(diff.oldRun, *diff.oldS), coverageOf(diff.newRun, *diff.newS));
    if (coverage >= enoughCoverage)
        return {Passes};
    const auto oldStatedS = diff.oldRun.run->statedTimeS;
    const auto newStatedS = diff.newRun.run->statedTimeS;
    if (oldStatedS.value_or(0) == 0 || !newStatedS)
        return {CannotJudge, Tr::tr("the listed layers are only %1 of one file’s total, and the "
                                    "other file states none")
                                 .arg(formatShare(coverage))};
    const double growth = *newStatedS / *oldStatedS - 1;
    if (exceeds(growth, allowedGrowth))
        return {Regressed, Tr::tr("the files’ own total grew by %1").arg(formatShare(growth))};
    return {Passes};
}

Verdict judgeSteps(const Diff &diff, double allowedGrowth)
{
    if (!diff.stepGrowth())
        return {CannotJudge,
                Tr::tr("%1 has no step time")
                    .arg((diff.oldRun.run->stepTimeS ? diff.newRun : diff.oldRun).label)};
    if (exceeds(*diff.stepGrowth(), allowedGrowth))
        return {Regressed, Tr::tr("the step grew by %1").arg(formatShare(*diff.stepGrowth()))};
    if (!diff.oldRun.trace() || !diff.newRun.trace())
        return {Passes};
    for (const MeanStep &before : diff.oldRun.trace()->means) {
        if (const MeanStep *after = diff.newRun.trace()->meanOf(before.kind);
            after && before.timeS > 0 && exceeds(after->timeS / before.timeS - 1, allowedGrowth))
            return {Regressed, Tr::tr("the %1 step grew by %2")
                                   .arg(stepKindKey(before.kind),
                                        formatShare(after->timeS / before.timeS - 1))};
    }
    return {Passes};
}

} // namespace

Verdict judge(const Diff &diff, double allowedGrowth, Gate gate)
{
    if (!(gate == Gate::Step ? diff.areStepsComparable : diff.isComparable))
        return {CannotJudge, Tr::tr("the runs are not comparable. %1").arg(diff.notices.value(0))};
    if (!diff.oldRun.profile->isComplete() || !diff.newRun.profile->isComplete())
        return {CannotJudge, Tr::tr("a file is partial")};
    if (gate == Gate::Step || (gate == Gate::Both && diff.stepGrowth())) {
        if (Verdict verdict = judgeSteps(diff, allowedGrowth);
            gate == Gate::Step || verdict.outcome != Passes)
            return verdict;
    }
    return judgeLayers(diff, allowedGrowth);
}

} // namespace Layerscope
