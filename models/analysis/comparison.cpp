#include "comparison.h"

#include "benchmarks.h"
#include "figures.h"
#include "jobs.h"
#include "matching.h"
#include "notices.h"
#include "quantity.h"
#include "samenetwork.h"
#include "tr.h"
#include "workloadtext.h"

#include <cmath>

namespace Layerscope {
namespace {

bool anyTwoIntersect(const QList<QSet<QString>> &sets)
{
    QSet<QString> seen;
    for (const QSet<QString> &set : sets) {
        if (seen.intersects(set))
            return true;
        seen += set;
    }
    return false;
}

QString rowName(const Layer &layer, bool isByName)
{
    if (isByName)
        return layer.name;
    const QString name = describeGeometry(layer.workload->geometry);
    return layer.phase == Phase::Whole ? name : name + ", " + phaseKey(layer.phase);
}

void collectRows(Comparison &comparison, const Keys &keys)
{
    QHash<QString, size_t> rowsByKey;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        const RunView &view = comparison.runs[run];
        for (int layer = 0; layer < keys[run].size(); ++layer) {
            const QString &key = keys[run][layer];
            if (key.isEmpty())
                continue;
            if (!rowsByKey.contains(key)) {
                rowsByKey.insert(key, comparison.rows.size());
                comparison.rows.push_back({rowName(view.layers()[layer], comparison.isByName)});
            }
            auto &entries = comparison.rows[rowsByKey[key]].entries;
            if (entries.empty() || entries.back().run != run)
                entries.push_back({run});
            entries.back().layers += layer;
        }
    }
}

std::optional<double> timePerCall(const RunView &run, const QList<int> &layers, bool isByName)
{
    double timeS = 0;
    double calls = 0;
    for (const int index : layers) {
        if (const Layer &layer = run.layers()[index]; layer.timeS) {
            timeS += *layer.timeS;
            calls += isByName ? 1 : layer.calls.value_or(1);
        }
    }
    return calls > 0 ? std::optional(timeS / calls) : std::nullopt;
}

void measureRows(Comparison &comparison)
{
    for (Comparison::Row &row : comparison.rows) {
        QList<std::optional<double>> times;
        for (Comparison::Entry &entry : row.entries) {
            entry.timeS =
                timePerCall(comparison.runs[entry.run], entry.layers, comparison.isByName);
            times += entry.timeS;
            row.measuredRuns += entry.timeS ? 1 : 0;
            comparison.standings[entry.run].measuredRows += entry.timeS ? 1 : 0;
        }
        if (const auto fastest = soleSmallest(times); fastest && comparison.isComparable) {
            row.winner = row.entries[*fastest].run;
            ++comparison.standings[*row.winner].wins;
        }
        const qsizetype lacking = comparison.runs.size() - row.measuredRuns;
        comparison.sharedRows += lacking == 0 ? 1 : 0;
        for (int run = 0; run < comparison.runs.size() && lacking <= 1; ++run) {
            Comparison::Standing &standing = comparison.standings[run];
            if (lacking == 0)
                addKnown(standing.sharedTimeS, row.of(run).timeS);
            standing.sharedByOthers += lacking == 0 || !row.of(run).timeS ? 1 : 0;
        }
    }
}

bool coversHalfOfEach(const Comparison &comparison)
{
    for (int run = 0; run < comparison.runs.size(); ++run) {
        const RunView &view = comparison.runs[run];
        double sharedS = 0;
        for (const Comparison::Row &row : comparison.rows) {
            if (row.measuredRuns == comparison.runs.size())
                sharedS += *row.of(run).timeS * double(row.of(run).layers.size());
        }
        if (!view.isCatalog() && 2 * sharedS < totalTime(view))
            return false;
    }
    return true;
}

// For each run, on the rows that at least `leastRuns` runs have.
QList<Ratios> ratiosOf(const Comparison &comparison, int baseline, qsizetype leastRuns)
{
    struct Sums
    {
        int rows = 0;
        double timeS = 0;
        double baselineS = 0;
        double logSum = 0;
        int logCount = 0;
    };
    std::vector<Sums> sums(comparison.runs.size());
    for (const Comparison::Row &row : comparison.rows) {
        const auto other = row.of(baseline).timeS;
        if (!other || row.measuredRuns < leastRuns)
            continue;
        // A time of zero has no logarithm. On shared rows it rules the row out for every run.
        const auto isZero = [](const Comparison::Entry &entry) { return entry.timeS == 0; };
        const bool hasLogs = leastRuns > 0 ? std::ranges::none_of(row.entries, isZero) : *other > 0;
        for (const Comparison::Entry &entry : row.entries) {
            if (!entry.timeS)
                continue;
            Sums &own = sums[entry.run];
            ++own.rows;
            own.timeS += *entry.timeS;
            own.baselineS += *other;
            if (hasLogs && *entry.timeS > 0) {
                own.logSum += std::log(*entry.timeS / *other);
                ++own.logCount;
            }
        }
    }
    QList<Ratios> all;
    for (const Sums &own : sums) {
        Ratios &ratios = all.emplace_back(Ratios{own.rows});
        if (own.logCount > 0)
            ratios.geomean = std::exp(own.logSum / own.logCount);
        if (own.baselineS > 0)
            ratios.sum = own.timeS / own.baselineS;
    }
    return all;
}

void timeNetworks(Comparison &comparison)
{
    const bool haveSteps = std::ranges::all_of(
        comparison.runs, [](const RunView &run) { return run.run->stepTimeS.has_value(); });
    comparison.basis = haveSteps ? Comparison::Basis::Step : Comparison::Basis::SumOfLayers;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        const RunView &view = comparison.runs[run];
        comparison.standings[run].networkTimeS = haveSteps ? view.run->stepTimeS : totalTime(view);
    }
}

void rank(Comparison &comparison, RunId baseline)
{
    const int count = int(comparison.runs.size());
    const QList<Ratios> toFirst = ratiosOf(comparison, 0, count);
    QList<std::optional<double>> scores;
    for (int run = 0; run < count; ++run)
        scores += comparison.basis == Comparison::Basis::SharedRows
                      ? toFirst[run].geomean
                      : comparison.standings[run].networkTimeS;
    if (comparison.isComparable && !comparison.sharesTooLittle)
        comparison.winner = soleSmallest(scores);

    const RunView *chosen = findRun(comparison.runs, baseline);
    comparison.isBaselineChosen = chosen != nullptr;
    comparison.baseline =
        chosen ? int(chosen - comparison.runs.constData()) : comparison.winner.value_or(0);
    const QList<Ratios> onShared = ratiosOf(comparison, comparison.baseline, count);
    const QList<Ratios> pairwise = ratiosOf(comparison, comparison.baseline, 0);
    for (int run = 0; run < count; ++run) {
        comparison.standings[run].onShared = onShared[run];
        comparison.standings[run].pairwise = pairwise[run];
    }
}

std::optional<double> workPer(std::optional<double> timeS, std::optional<double> cost)
{
    return timeS > 0 && cost ? std::optional(1 / (*timeS * *cost)) : std::nullopt;
}

QStringList joinNotices(const Comparison &comparison, const WorkloadKeys &workloads,
                        const Keys &keys)
{
    if (std::ranges::all_of(comparison.runs, isBenchmark))
        return {};
    if (comparison.isByName)
        return {Tr::tr("The runs share no workload, so their layers are matched by name.")};
    QStringList notices;
    for (int run = 0; run < comparison.runs.size(); ++run) {
        const RunView &view = comparison.runs[run];
        QStringList assumed;
        qint64 unjoinable = 0;
        for (qsizetype index = 0; index < keys[run].size(); ++index) {
            const Layer &layer = view.layers()[index];
            unjoinable += layer.timeS && keys[run][index].isEmpty() ? 1 : 0;
            if (const QString type = workloads.assumedDataType(view, layer);
                !type.isEmpty() && !assumed.contains(type))
                assumed += type;
        }
        if (!assumed.isEmpty()) {
            notices += Tr::tr("The data type is unknown for %1; it was matched with %2.")
                           .arg(comparison.labels[run], listed(assumed));
        }
        if (unjoinable > 0) {
            notices +=
                (comparison.basis == Comparison::Basis::SharedRows
                     ? Tr::tr("%1 has %2 whose workload is not fully known, which the comparison "
                              "leaves out.")
                     : Tr::tr("%1 has %2 whose workload is not fully known, which its time "
                              "includes but no row shows."))
                    .arg(comparison.labels[run], Tr::tr("%Ln layer(s)", nullptr, unjoinable));
        }
    }
    return notices;
}

} // namespace

std::optional<int> soleSmallest(const QList<std::optional<double>> &values)
{
    std::optional<int> best;
    for (int i = 0; i < values.size(); ++i) {
        if (values[i] && (!best || values[i] < values[*best]))
            best = i;
    }
    const bool isContest = values.size() - values.count(std::nullopt) >= 2;
    return isContest && values.count(values[*best]) == 1 ? best : std::nullopt;
}

const Comparison::Entry &Comparison::Row::of(int run) const
{
    static const Entry blank;
    const auto found = std::ranges::lower_bound(entries, run, {}, &Entry::run);
    return found != entries.end() && found->run == run ? *found : blank;
}

std::optional<double> Comparison::ratio(const Row &row, int run) const
{
    const auto own = row.of(run).timeS;
    const auto other = row.of(baseline).timeS;
    return own && other > 0 ? std::optional(*own / *other) : std::nullopt;
}

std::optional<int> Comparison::limitingRun() const
{
    const auto most = std::ranges::max_element(standings, {}, &Standing::sharedByOthers);
    if (runs.size() < 3 || most->sharedByOthers == 0 || 2 * most->sharedByOthers < 3 * sharedRows)
        return std::nullopt;
    return int(most - standings.begin());
}

std::optional<double> Comparison::timeOfWork(int run) const
{
    return basis == Basis::SharedRows ? standings[run].sharedTimeS : standings[run].networkTimeS;
}

std::optional<double> Comparison::workPerDollar(int run) const
{
    return workPer(timeOfWork(run), runs[run].costs.price);
}

std::optional<double> Comparison::workPerJoule(int run) const
{
    return workPer(timeOfWork(run), runs[run].costs.watts);
}

Comparison compareRuns(const RunViews &runs, RunId baseline, const std::stop_token &stop)
{
    const bool areRivals = oneRankPerJob(runs).size() == runs.size();
    Comparison comparison{.runs = runs,
                          .labels = shortLabels(runs),
                          .isComparable = runs.size() > 1 && areRivals && areComparable(runs),
                          .standings = QList<Comparison::Standing>(runs.size())};
    const WorkloadKeys workloads(runs);
    Keys keys = keysByWorkload(runs, workloads, stop);
    if (!anyTwoIntersect(measuredKeys(runs, keys))) {
        const Keys byName = keysByName(runs);
        comparison.isByName = anyTwoIntersect(measuredKeys(runs, byName));
        if (comparison.isByName)
            keys = byName;
        else
            comparison.isComparable = false;
    }
    throwIfStopped(stop);
    collectRows(comparison, keys);
    measureRows(comparison);
    if (comparison.isComparable && areOneNetwork(runs))
        timeNetworks(comparison);
    else
        comparison.sharesTooLittle = comparison.isByName && !coversHalfOfEach(comparison);
    rank(comparison, baseline);
    comparison.notices = comparabilityNotices(runs) + joinNotices(comparison, workloads, keys);
    if (comparison.basis != Comparison::Basis::SharedRows && !comparison.isByName
        && comparison.sharedRows > 1)
        comparison.notices.prepend(Tr::tr("Single workloads are compared by one call each, so "
                                          "their ratios and wins may favour another run."));
    if (!areRivals)
        comparison.notices +=
            Tr::tr("The runs are not ranked, because ranks of one job wait for each other.");
    return comparison;
}

} // namespace Layerscope
