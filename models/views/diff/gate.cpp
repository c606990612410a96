#include "gate.h"

#include "jobs.h"
#include "outofmemory.h"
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

// Empty if there is none.
QString damageOf(const RunViews &runs)
{
    for (const RunView &run : runs) {
        if (!run.profile->isComplete())
            return Tr::tr("%1 is partial").arg(run.profile->path);
        if (run.run->caveat == Caveat::LostKernels)
            return Tr::tr("%1 lacks kernels that were launched").arg(run.profile->path);
    }
    return {};
}

QString differingRanks(const RunViews &oldJob, const RunViews &newJob)
{
    // A job of another size has other ranks by right.
    if (oldJob.isEmpty() || newJob.isEmpty()
        || oldJob.first().run->rank->ranks != newJob.first().run->rank->ranks)
        return {};
    const auto ranksOf = [](const RunViews &job) {
        QList<int> ranks;
        std::ranges::transform(job, std::back_inserter(ranks), rankOf);
        return ranks;
    };
    if (ranksOf(oldJob) == ranksOf(newJob) || (oldJob.size() == 1 && newJob.size() == 1))
        return {};
    return Tr::tr("the old job has the traces of ranks %1, and the new one of %2")
        .arg(describeRanks(ranksOf(oldJob)), describeRanks(ranksOf(newJob)));
}

QString missingEvidence(const RunView &oldRun, const RunView &newRun, const RunViews &openRuns)
{
    const RunViews oldJob = jobOf(openRuns, oldRun.id);
    const RunViews newJob = jobOf(openRuns, newRun.id);
    if (QString damage = damageOf(RunViews{oldRun, newRun} + oldJob + newJob); !damage.isEmpty())
        return damage;
    // Where both are, their writer leaves them so.
    if (const Profile &before = *oldRun.profile, &after = *newRun.profile;
        before.isOpenEnded != after.isOpenEnded)
        return Tr::tr("%1 does not end as the other file does, so it may be cut off")
            .arg((before.isOpenEnded ? before : after).path);
    return differingRanks(oldJob, newJob);
}

} // namespace

Verdict judgeMemory(const RunView &oldRun, const RunView &newRun, double allowedGrowth,
                    const RunViews &openRuns)
{
    if (const QString missing = missingEvidence(oldRun, newRun, openRuns); !missing.isEmpty())
        return {CannotJudge, missing};
    for (const RunView *run : {&oldRun, &newRun}) {
        if (run->run->peakBytes.value_or(0) == 0 || run->run->memory.empty())
            return {CannotJudge, Tr::tr("%1 has no peak of its memory").arg(run->profile->path)};
    }
    if (endsInFailure(*newRun.run->memory.front()))
        return {Regressed, Tr::tr("the new run ran out of memory"), false};
    const double growth = *newRun.run->peakBytes / *oldRun.run->peakBytes - 1;
    if (!exceeds(growth, allowedGrowth))
        return {Passes};
    if (endsInFailure(*oldRun.run->memory.front()))
        return {CannotJudge, Tr::tr("the old run ran out of memory before it reached its peak")};
    return {Regressed, Tr::tr("the peak of memory grew by %1").arg(formatShare(growth))};
}

Verdict judge(const Diff &diff, double allowedGrowth, Gate gate, const RunViews &openRuns)
{
    if (gate == Gate::Memory)
        return judgeMemory(diff.oldRun, diff.newRun, allowedGrowth, openRuns);
    if (!(gate == Gate::Step ? diff.areStepsComparable : diff.isComparable))
        return {CannotJudge, Tr::tr("the runs are not comparable. %1").arg(diff.notices.value(0))};
    if (const QString missing = missingEvidence(diff.oldRun, diff.newRun, openRuns);
        !missing.isEmpty())
        return {CannotJudge, missing};
    if (gate == Gate::Step || (gate == Gate::Both && diff.stepGrowth())) {
        if (Verdict verdict = judgeSteps(diff, allowedGrowth);
            gate == Gate::Step || verdict.outcome != Passes)
            return verdict;
    }
    return judgeLayers(diff, allowedGrowth);
}

} // namespace Layerscope
