#include "diff.h"

#include "figures.h"
#include "matching.h"
#include "notices.h"
#include "quantity.h"
#include "tr.h"

#include <cmath>

namespace Layerscope {
namespace {

// Pairs the layers that are still single and have equal keys, in order.
void pairUp(const QStringList &oldKeys, const QStringList &newKeys,
            QList<std::optional<int>> &partnerOfNew)
{
    QSet<int> taken;
    for (const auto &partner : std::as_const(partnerOfNew))
        taken.insert(partner.value_or(-1));
    QHash<QString, QList<int>> single;
    for (int layer = 0; layer < oldKeys.size(); ++layer) {
        if (!taken.contains(layer) && !oldKeys[layer].isEmpty())
            single[oldKeys[layer]] += layer;
    }
    for (int layer = 0; layer < newKeys.size(); ++layer) {
        if (const auto found = single.find(newKeys[layer]);
            !partnerOfNew[layer] && found != single.end() && !found->isEmpty())
            partnerOfNew[layer] = found->takeFirst();
    }
}

Diff::Change changeOf(const Diff &diff, std::optional<int> oldLayer, std::optional<int> newLayer)
{
    const Layer *before = oldLayer ? &diff.oldRun.layers()[*oldLayer] : nullptr;
    const Layer *after = newLayer ? &diff.newRun.layers()[*newLayer] : nullptr;
    Diff::Change change{oldLayer, newLayer, after ? after->name : before->name,
                        before ? before->timeS : std::nullopt, after ? after->timeS : std::nullopt};
    if (before && after && before->spreadS && after->spreadS)
        change.isWithinNoise =
            std::abs(change.lostS()) <= noiseOfDifference(*before->spreadS, *after->spreadS);
    return change;
}

// A layer that one run lists without a time would count as gained or lost.
QString missingTimeObstacle(const Diff &diff)
{
    QStringList names;
    for (const Diff::Change &change : diff.changes) {
        if (change.lacksTime())
            names += shortened(change.name, 40);
    }
    return names.isEmpty() ? QString() : Tr::tr("A time is missing for %1.").arg(listed(names));
}

// The part of the file's own total that the listed layers explain.
double coverageOf(const RunView &run, double listedS)
{
    return run.run->statedTimeS > 0 ? listedS / *run.run->statedTimeS : 1;
}

QStringList obstacles(const Diff &diff)
{
    QStringList reasons;
    if (diff.oldRun.isCatalog() || diff.newRun.isCatalog())
        reasons += Tr::tr("A catalog has no total; use Compare for it.");
    else if (!diff.oldS || !diff.newS)
        reasons += Tr::tr("One of the runs has no timings.");
    else if (const QString missing = missingTimeObstacle(diff); !missing.isEmpty())
        reasons += missing;
    const Caveat before = diff.oldRun.run->caveat;
    const Caveat after = diff.newRun.run->caveat;
    if (before == Caveat::LostKernels || after == Caveat::LostKernels)
        reasons += Tr::tr("A trace lacks kernels that were launched.");
    else if (before != after)
        reasons += Tr::tr("One run is a single cold call, and the other is warm.");
    if (diff.matched == 0)
        reasons += Tr::tr("The runs have no layer in common.");
    const auto oldBatch = diff.oldRun.conditions.batch();
    const auto newBatch = diff.newRun.conditions.batch();
    if (oldBatch && newBatch && oldBatch != newBatch)
        reasons += Tr::tr("The batch sizes differ: %1 and %2.").arg(*oldBatch).arg(*newBatch);
    return reasons;
}

} // namespace

Diff diffRuns(const RunView &oldRun, const RunView &newRun, const std::stop_token &stop)
{
    Diff diff{oldRun, newRun, totalTime(oldRun), totalTime(newRun)};
    QList<std::optional<int>> partnerOfNew(std::ssize(newRun.layers()));
    pairUp(nameKeys(oldRun), nameKeys(newRun), partnerOfNew);
    throwIfStopped(stop);
    const WorkloadKeys workloads({oldRun, newRun});
    pairUp(workloads.phasedKeysOf(oldRun), workloads.phasedKeysOf(newRun), partnerOfNew);

    throwIfStopped(stop);
    std::vector<bool> isKept(oldRun.layers().size());
    for (int layer = 0; layer < partnerOfNew.size(); ++layer) {
        diff.changes += changeOf(diff, partnerOfNew[layer], layer);
        if (const auto partner = partnerOfNew[layer]) {
            isKept[*partner] = true;
            ++diff.matched;
        }
    }
    for (int layer = 0; layer < std::ssize(isKept); ++layer) {
        if (!isKept[layer])
            diff.changes += changeOf(diff, layer, std::nullopt);
    }
    std::ranges::stable_sort(diff.changes, std::greater(), &Diff::Change::lostS);

    diff.notices = obstacles(diff);
    diff.isComparable = diff.notices.isEmpty() && areComparable(oldRun, newRun);
    diff.notices += comparabilityNotices({oldRun, newRun});
    for (const Condition condition :
         {Condition::Model, Condition::Device, Condition::Precision, Condition::Runtime}) {
        const QString &before = oldRun.conditions[condition];
        const QString &after = newRun.conditions[condition];
        if (!before.isEmpty() && !after.isEmpty() && before != after)
            diff.notices += Tr::tr("%1: %2 → %3.").arg(conditionTitle(condition), before, after);
    }
    return diff;
}

RunViews diffCandidates(RunViews runs)
{
    runs.removeIf([](const RunView &run) { return run.isCatalog() || !run.hasTimes(); });
    return runs;
}

std::pair<RunId, RunId> likelyPair(const RunViews &runs, RunId baseline,
                                   const std::stop_token &stop)
{
    RunViews ordered = runs;
    std::ranges::stable_partition(ordered, [=](const RunView &run) { return run.id == baseline; });
    for (qsizetype first = 0; first < ordered.size(); ++first) {
        for (const RunView &other : ordered.sliced(first + 1)) {
            const RunView &one = ordered[first];
            if (one.conditions.batch() == other.conditions.batch() && areComparable(one, other)
                && diffRuns(one, other, stop).isComparable)
                return {one.id, other.id};
        }
    }
    return {ordered.value(0).id, ordered.value(1).id};
}

Verdict judge(const Diff &diff, double allowedGrowth)
{
    using enum Verdict::Outcome;
    if (!diff.isComparable)
        return {CannotJudge, Tr::tr("the runs are not comparable. %1").arg(diff.notices.value(0))};
    if (!diff.growth() || !diff.oldRun.profile->isComplete() || !diff.newRun.profile->isComplete())
        return {CannotJudge, Tr::tr("a file is partial, or the old total is zero")};
    // Growth of exactly the threshold must not fail on its last binary digit.
    const auto exceeds = [=](double growth) { return growth > allowedGrowth + 1e-12; };
    const auto percent = [](double share) { return formatQuantity(share, Unit::Share); };
    if (exceeds(*diff.growth()))
        return {Regressed, Tr::tr("the total grew by %1").arg(percent(*diff.growth()))};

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
                                 .arg(percent(coverage))};
    const double growth = *newStatedS / *oldStatedS - 1;
    if (exceeds(growth))
        return {Regressed, Tr::tr("the files’ own total grew by %1").arg(percent(growth))};
    return {Passes};
}

} // namespace Layerscope
