#include "comparewording.h"

#include "benchmarks.h"
#include "figures.h"
#include "notices.h"
#include "quantity.h"
#include "stepwording.h"
#include "tr.h"

namespace Layerscope {
namespace {

QString allOf(qsizetype count)
{
    const QStringList words = {Tr::tr("both"), Tr::tr("all three"), Tr::tr("all four"),
                               Tr::tr("all five")};
    return words.value(count - 2, Tr::tr("all %1").arg(count));
}

// The headline always names the baseline: against the best other run, which may be better still.
std::pair<int, int> fasterAndSlower(const Comparison &comparison,
                                    const std::function<double(int)> &timeOf)
{
    const int baseline = comparison.baseline;
    int best = baseline == 0 ? 1 : 0;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        if (run != baseline && timeOf(run) < timeOf(best))
            best = run;
    }
    return timeOf(best) < timeOf(baseline) ? std::pair(best, baseline) : std::pair(baseline, best);
}

// By both aggregates, since they can disagree.
QString describeLead(const Comparison &comparison, bool leadsWithTotal = false)
{
    const auto geomeanOf = [&](int run) {
        return comparison.standings[run].onShared.geomean.value_or(1);
    };
    const auto [winner, next] = fasterAndSlower(comparison, geomeanOf);
    const double inTotal =
        *comparison.standings[next].sharedTimeS / *comparison.standings[winner].sharedTimeS;
    const double lead = geomeanOf(next) / geomeanOf(winner);
    if (std::max({lead, inTotal, 1 / inTotal}) < 1.02)
        return Tr::tr("%1 and %2 are within 2% of each other on the %3 that %4 share.")
            .arg(comparison.labels[winner], comparison.labels[next], describeShared(comparison),
                 allOf(comparison.runs.size()));
    if (leadsWithTotal && inTotal >= 1)
        return Tr::tr("%1 is %2 as fast as %3 on the %4 that %5 share (by total time; %6 by "
                      "geometric mean).")
            .arg(comparison.labels[winner], formatFactor(inTotal), comparison.labels[next],
                 describeShared(comparison), allOf(comparison.runs.size()), formatFactor(lead));
    const QString text = inTotal >= 1
                             ? Tr::tr("%1 is %2 as fast as %3 on the %4 that %5 share (by "
                                      "geometric mean; %6 by total time).")
                             : Tr::tr("%1 is %2 as fast as %3 on the %4 that %5 share, by "
                                      "geometric mean; but by total time %3 is %6 as fast.");
    return text.arg(comparison.labels[winner], formatFactor(lead), comparison.labels[next],
                    describeShared(comparison), allOf(comparison.runs.size()),
                    formatFactor(std::max(inTotal, 1 / inTotal)));
}

// "5.2 ms against 9.1 ms", as the basis has it.
QString describeTimes(const Comparison &comparison, int faster, int slower)
{
    const RunView &run = comparison.runs[faster];
    if (run.run->tokens && isBenchmark(run) && isBenchmark(comparison.runs[slower]))
        return Tr::tr("%1 against %2")
            .arg(formatRate(itemsPerSecond(run).value_or(0)),
                 formatThroughput(run, itemsPerSecond(comparison.runs[slower]).value_or(0)));
    return (run.layers().size() == 1 ? Tr::tr("it takes %1 against %2")
            : comparison.basis == Comparison::Basis::Step
                ? Tr::tr("a step takes %1 against %2")
                : Tr::tr("the layers add up to %1 against %2"))
        .arg(formatTime(*comparison.timeOfWork(faster)),
             formatTime(*comparison.timeOfWork(slower)));
}

QString describeNetworkLead(const Comparison &comparison)
{
    const auto timeOf = [&](int run) { return *comparison.timeOfWork(run); };
    const auto [faster, slower] = fasterAndSlower(comparison, timeOf);
    const RunView &fasterRun = comparison.runs[faster];
    const RunView &slowerRun = comparison.runs[slower];
    const QString &first = comparison.labels[faster];
    const QString &second = comparison.labels[slower];
    const double firstS = timeOf(faster);
    const double secondS = timeOf(slower);
    const QString times = describeTimes(comparison, faster, slower);
    const QString network = describeTest(fasterRun);
    if (areOtherModels(fasterRun, slowerRun))
        return Tr::tr("%1 is %2 as fast as %3, but they run different models: %4.")
            .arg(first, formatFactor(secondS / firstS), second, times);
    if (isBenchmark(fasterRun) && modelKey(fasterRun) != modelKey(slowerRun))
        return Tr::tr("%1 is %2 as fast as %3, but only one of them names its model: %4.")
            .arg(first, formatFactor(secondS / firstS), second, times);
    if (secondS < 1.02 * firstS)
        return Tr::tr("%1 and %2 are within 2% of each other on %3: %4.")
            .arg(first, second, network, times);
    QString lead = Tr::tr("%1 is %2 as fast as %3 on %4: %5.")
                       .arg(first, formatFactor(secondS / firstS), second, network, times);
    const auto fasterSpread = measuredSpread(fasterRun);
    const auto slowerSpread = measuredSpread(slowerRun);
    if (fasterSpread && slowerSpread && fasterSpread->highS > slowerSpread->lowS)
        lead += ' ' + Tr::tr("Their spreads overlap.");
    // A step that waits for the host can hide the faster device.
    const double firstSumS = *totalTime(fasterRun);
    const double secondSumS = *totalTime(slowerRun);
    if (firstSumS < 1.02 * secondSumS)
        return lead;
    return Tr::tr("%1 Its layers take longer, though: %2 against %3.")
        .arg(lead, formatTime(firstSumS), formatTime(secondSumS));
}

QString describeWholeRuns(const Comparison &comparison)
{
    QStringList totals;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        if (const auto totalS = totalTime(comparison.runs[run]))
            totals += Tr::tr("%1 in %2").arg(formatTime(*totalS), comparison.labels[run]);
    }
    return listed(totals);
}

QString describeSharedRows(const Comparison &comparison)
{
    if (comparison.runs.size() < 2)
        return Tr::tr("Comparing needs two timed runs that share workloads or layer "
                      "names, at the same batch.");
    const QString shared = describeShared(comparison);
    const QString all = allOf(comparison.runs.size());
    if (comparison.sharedRows == 0) {
        return comparison.isComparable
                   ? Tr::tr("No workload or layer was measured on %1 runs, so only pairs can be "
                            "ranked.")
                         .arg(all)
                   : Tr::tr("No workload or layer was measured on %1 runs.").arg(all);
    }
    if (!comparison.isComparable)
        return Tr::tr("These runs share %1, but their times cannot be ranked.").arg(shared);
    if (comparison.sharesTooLittle)
        return Tr::tr("These runs share only %1, too little of their time to rank them. "
                      "In all, their layers take %2.")
            .arg(shared, describeWholeRuns(comparison));
    if (!comparison.winner)
        return Tr::tr("No run is fastest on the %1 that %2 share.").arg(shared, all);
    return describeLead(comparison);
}

} // namespace

QString describeShared(const Comparison &comparison)
{
    if (!comparison.isByName || comparison.runs.isEmpty())
        return Tr::tr("%Ln workload(s)", nullptr, comparison.sharedRows);
    // Names say nothing of the batch, and the runs' labels leave out what they have in common.
    const auto batch = comparison.runs.first().conditions.batch();
    const QString layers = Tr::tr("%Ln layer(s)", nullptr, comparison.sharedRows);
    const auto hasBatch = [&](const RunView &run) { return run.conditions.batch() == batch; };
    return batch && std::ranges::all_of(comparison.runs, hasBatch)
               ? Tr::tr("%1 at batch %2").arg(layers).arg(*batch)
               : layers;
}

QString limitingRunNotice(const Comparison &comparison)
{
    const auto run = comparison.limitingRun();
    if (!run)
        return {};
    const int count = comparison.standings[*run].sharedByOthers;
    return (comparison.isByName
                ? Tr::tr("%1 narrows the comparison: the others share %Ln layer(s).", nullptr,
                         count)
                : Tr::tr("%1 narrows the comparison: the others share %Ln workload(s).", nullptr,
                         count))
        .arg(comparison.labels[*run]);
}

Caption chartCaption(const Comparison &comparison, Caption caption)
{
    caption.notices.removeIf(
        [&](const QString &notice) { return comparison.leftOutNotices.contains(notice); });
    return caption;
}

QString describeLeadInTotal(const Comparison &comparison)
{
    if (comparison.basis != Comparison::Basis::SharedRows || !comparison.winner
        || !stepsBesideLayers(comparison.runs, comparison.labels).isEmpty())
        return {};
    return describeLead(comparison, true);
}

QString describeComparison(const Comparison &comparison)
{
    if (comparison.basis != Comparison::Basis::SharedRows)
        return (describeNetworkLead(comparison) + ' ' + comparison.sequel).trimmed();
    const QString steps = comparison.runs.size() < 2
                              ? QString()
                              : stepsBesideLayers(comparison.runs, comparison.labels);
    const QString rows = describeSharedRows(comparison);
    return steps.isEmpty() ? rows : Tr::tr("%1 Layer by layer: %2").arg(steps, rows);
}

} // namespace Layerscope
