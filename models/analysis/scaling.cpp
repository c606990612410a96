#include "scaling.h"

#include "benchmarks.h"
#include "grouping.h"
#include "matching.h"
#include "memoryuse.h"
#include "quantity.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

qint64 batchOf(const RunView &run)
{
    return *run.conditions.batch();
}

bool isSameModel(const RunView &a, const RunView &b)
{
    // A name guessed from a file name proves nothing, either way.
    const auto isNamed = [](const RunView &run) {
        const Origin origin = run.conditions.origin(Condition::Model);
        return origin == Origin::Stated || origin == Origin::User;
    };
    if (isNamed(a) && isNamed(b))
        return a.conditions[Condition::Model] == b.conditions[Condition::Model];
    return isSameNetwork(a, b);
}

bool continues(const Series &series, const RunView &run)
{
    const RunView &first = series.runs.first();
    for (const Condition condition : {Condition::Device, Condition::Pass, Condition::Clock,
                                      Condition::Precision, Condition::Runtime}) {
        if (first.conditions[condition] != run.conditions[condition])
            return false;
    }
    return first.run->variant == run.run->variant && isSameModel(first, run);
}

// Files that name no device stand for it: "net-batch*.json".
QString commonDeviceLabel(const Series &series)
{
    QString start = series.runs.first().deviceLabel();
    QString end = start;
    bool differs = false;
    for (const RunView &run : series.runs) {
        const QString label = run.deviceLabel();
        differs = differs || label != start;
        while (!label.startsWith(start) || (differs && !start.isEmpty() && start.back().isDigit()))
            start.chop(1);
        while (!label.endsWith(end) || (differs && !end.isEmpty() && end.front().isDigit()))
            end.remove(0, 1);
    }
    return differs ? start + '*' + end : start;
}

void addPoint(Curve &curve, const RunView &run, const QList<int> &layers)
{
    std::optional<double> timeS;
    for (const int layer : layers)
        addKnown(timeS, run.layers()[layer].timeS);
    if (timeS)
        curve += ScalingPoint{batchOf(run), *timeS, {run.id, layers}};
}

// Rounding and noise make many layers look a little superlinear.
bool isSignificant(const SuperlinearStep &step, const Layer &from, const Layer &to, double totalS)
{
    constexpr double leastExcess = 0.05;
    constexpr double leastShareOfRun = 0.001;
    const double noiseS = noiseOfDifference(
        from.spreadS.value_or(0) * step.toBatch / step.fromBatch, to.spreadS.value_or(0));
    return step.excessS() > std::max(
               {leastExcess * (step.toS - step.excessS()), leastShareOfRun * totalS, noiseS});
}

} // namespace

QList<Series> findSeries(const RunViews &runs)
{
    QList<Series> all;
    QList<QSet<qint64>> batches; // Of each.
    for (const RunView &run : runs) {
        if (run.isCatalog() || !run.conditions.batch() || !run.hasTimes())
            continue;
        qsizetype index = 0;
        while (index < all.size()
               && (batches[index].contains(batchOf(run)) || !continues(all[index], run)))
            ++index;
        if (index == all.size()) {
            all.emplace_back();
            batches.emplace_back();
        }
        all[index].runs += run;
        batches[index].insert(batchOf(run));
    }
    all.removeIf([](const Series &series) { return series.runs.size() < 2; });

    RunViews withoutBatch;
    for (Series &series : all) {
        std::ranges::sort(series.runs, {}, batchOf);
        Conditions &conditions = withoutBatch.emplace_back(series.runs.first()).conditions;
        if (std::ranges::count(series.runs, series.runs.first().name, &RunView::name)
            < series.runs.size())
            withoutBatch.last().name.clear();
        conditions.setBatch({});
        conditions.set(Condition::Device, commonDeviceLabel(series));
    }
    const QStringList labels = fullLabels(withoutBatch);
    for (qsizetype i = 0; i < all.size(); ++i) {
        all[i].label = labels[i];
        // These may set it apart from open runs that were not given.
        const RunView &first = all[i].runs.first();
        for (const Condition condition : {Condition::Precision, Condition::Runtime}) {
            const QString &value = first.conditions[condition];
            if (first.name.isEmpty() && first.label.split(", ").contains(value)
                && !labels[i].split(", ").contains(value))
                all[i].label += ", " + value;
        }
    }
    return all;
}

Curve wholeRunCurve(const Series &series)
{
    Curve curve;
    for (const RunView &run : series.runs)
        curve += ScalingPoint{batchOf(run), *totalTime(run), {run.id}, run.run->batchesInFlight};
    return curve;
}

Curve stepCurve(const Series &series)
{
    if (std::ranges::all_of(series.runs, isBenchmark))
        return {};
    Curve curve;
    for (const RunView &run : series.runs) {
        if (!run.run->stepTimeS)
            return {};
        curve += ScalingPoint{batchOf(run), *run.run->stepTimeS, {run.id}};
    }
    return curve;
}

Curve layersCurve(const Series &series, const RunView &from, const QList<int> &layers)
{
    // Workloads join only at one batch, so find the layers there and follow them by name.
    Curve curve;
    for (const RunView &anchor : series.runs) {
        const QList<int> found = correspondingLayers(from, layers, anchor);
        if (found.isEmpty())
            continue;
        for (const RunView &run : series.runs)
            addPoint(curve, run, sameNamedLayers(anchor, found, run));
        break;
    }
    return curve;
}

QList<NamedCurve> curvesByType(const Series &series, qsizetype most)
{
    QList<std::vector<Group>> groups;
    QMap<QString, double> weights;
    for (const RunView &run : series.runs) {
        for (const Group &group :
             groups.emplace_back(groupLayers(run, allLayers(run), GroupBy::Type)))
            weights[group.name] += group.own.timeS.value_or(0);
    }
    QStringList types = weights.keys();
    std::ranges::stable_sort(types, std::greater(),
                             [&](const QString &type) { return weights[type]; });

    QList<NamedCurve> curves;
    const qsizetype named = types.size() > most ? most - 1 : types.size();
    for (qsizetype rank = 0; rank < std::min(types.size(), most); ++rank) {
        const QStringList members = types.mid(rank, rank < named ? 1 : -1);
        NamedCurve curve{rank < named ? types[rank] : Tr::tr("%1 other types").arg(members.size())};
        for (qsizetype run = 0; run < series.runs.size(); ++run) {
            QList<int> layers;
            for (const Group &group : std::as_const(groups)[run]) {
                if (members.contains(group.name))
                    layers += group.layers;
            }
            addPoint(curve.curve, series.runs[run], layers);
        }
        curves += curve;
    }
    return curves;
}

std::optional<Fit> fitLine(const Curve &curve)
{
    double meanBatch = 0;
    double meanTime = 0;
    for (const ScalingPoint &point : curve) {
        meanBatch += double(point.batch) / curve.size();
        meanTime += point.timeS / curve.size();
    }
    double covariance = 0;
    double variance = 0;
    for (const ScalingPoint &point : curve) {
        covariance += (point.batch - meanBatch) * (point.timeS - meanTime);
        variance += (point.batch - meanBatch) * (point.batch - meanBatch);
    }
    if (variance == 0)
        return std::nullopt;
    const double slope = covariance / variance;
    return Fit{meanTime - slope * meanBatch, slope};
}

std::optional<qint64> MemoryTrend::largestBatch() const
{
    constexpr double largest = 1e12;
    const double batch = capacityBytes && perSampleBytes > 0
                             ? std::floor((*capacityBytes - fixedBytes) / perSampleBytes + 1e-9)
                             : 0;
    return batch >= 1 && batch < largest ? std::optional(qint64(batch)) : std::nullopt;
}

std::optional<MemoryTrend> memoryTrend(const Series &series, std::optional<double> capacityBytes)
{
    Curve peaks;
    for (const RunView &run : series.runs) {
        if (!run.run->peakBytes)
            return std::nullopt;
        peaks += ScalingPoint{batchOf(run), *run.run->peakBytes};
        if (!capacityBytes && !run.run->memory.empty())
            capacityBytes = run.run->memory.front()->capacityBytes;
    }
    const auto line = fitLine(peaks);
    return line ? std::optional(MemoryTrend{line->fixedS, line->perSampleS, capacityBytes})
                : std::nullopt;
}

bool isWithin(const ScalingPoint &point, double budgetS)
{
    // A sum of printed times can pass an equal budget in its last binary digit.
    return point.timeS <= budgetS * (1 + 1e-12);
}

std::optional<ScalingPoint> bestPoint(const Curve &curve, std::optional<double> budgetS)
{
    std::optional<ScalingPoint> best;
    for (const ScalingPoint &point : curve) {
        const bool fits = !budgetS || isWithin(point, *budgetS);
        if (fits && point.samplesPerSecond() > (best ? best->samplesPerSecond() : std::nullopt))
            best = point;
    }
    return best;
}

std::optional<qint64> bestFittedBatch(const Curve &curve, const Fit &fit, double budgetS)
{
    // The fit says nothing of how well batches overlap.
    if (fit.fixedS <= 0 || fit.perSampleS <= 0 || curve.first().batchesInFlight > 1)
        return std::nullopt;
    const auto over = std::ranges::find_if(
        curve, [=](const ScalingPoint &point) { return !isWithin(point, budgetS); });
    const qint64 largest = over == curve.end() ? curve.last().batch : over->batch - 1;
    const double batch =
        std::min<double>(std::floor((budgetS - fit.fixedS) / fit.perSampleS + 1e-9), largest);
    return batch >= curve.first().batch ? std::optional(qint64(batch)) : std::nullopt;
}

QList<SuperlinearStep> superlinearSteps(const Series &series)
{
    QMap<QString, SuperlinearStep> worst;
    for (qsizetype next = 1; next < series.runs.size(); ++next) {
        const RunView &small = series.runs[next - 1];
        const RunView &large = series.runs[next];
        const double totalS = *totalTime(large);
        QHash<QString, const Layer *> smallLayers;
        const QStringList smallKeys = nameKeys(small);
        for (qsizetype i = 0; i < smallKeys.size(); ++i)
            smallLayers.insert(smallKeys[i], &small.layers()[i]);

        const QStringList keys = nameKeys(large);
        for (int layer = 0; layer < keys.size(); ++layer) {
            const Layer *from = smallLayers.value(keys[layer]);
            const Layer &to = large.layers()[layer];
            if (!from || from->timeS.value_or(0) == 0 || !to.timeS)
                continue;
            const SuperlinearStep step{large,          layer,        batchOf(small),
                                       batchOf(large), *from->timeS, *to.timeS};
            const auto known = worst.constFind(keys[layer]);
            if (isSignificant(step, *from, to, totalS)
                && (known == worst.cend() || step.excessS() > known->excessS()))
                worst.insert(keys[layer], step);
        }
    }
    QList<SuperlinearStep> steps = worst.values();
    std::ranges::stable_sort(steps, std::greater(), &SuperlinearStep::excessS);
    return steps;
}

} // namespace Layerscope
