#include "estimate.h"

#include "comparison.h"
#include "grouping.h"
#include "matching.h"
#include "notices.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope {
namespace {

QHash<QString, double> timesByKey(const RunView &catalog, const WorkloadKeys &keys)
{
    QHash<QString, double> times;
    for (const Layer &layer : catalog.layers()) {
        if (const QString key = keys.keyOf(catalog, layer); layer.timeS && !key.isEmpty())
            times.insert(key, *layer.timeS / layer.calls.value_or(1));
    }
    return times;
}

void lookUpRows(Estimate &result, const RunViews &catalogs)
{
    const RunView &network = result.network;
    const WorkloadKeys keys(RunViews{network} + catalogs);
    QList<QHash<QString, double>> times;
    for (const RunView &catalog : catalogs)
        times += timesByKey(catalog, keys);

    QList<int> forward = allLayers(network);
    forward.removeIf([&](int layer) { return network.layers()[layer].phase == Phase::Backward; });
    result.layers = int(forward.size());
    QStringList assumedTypes;
    for (const Group &group : groupLayers(network, forward, GroupBy::Workload)) {
        const Layer &first = network.layers()[group.layers.first()];
        Estimate::Row row{group.name, group.layers, group.own.flops};
        for (const int layer : group.layers)
            row.calls += network.layers()[layer].calls.value_or(1);

        const QString key = keys.keyOf(network, first);
        for (const QHash<QString, double> &catalog : std::as_const(times))
            row.timesS +=
                catalog.contains(key) ? std::optional(row.calls * catalog[key]) : std::nullopt;
        row.isCovered = row.timesS.count(std::nullopt) < row.timesS.size();
        assumedTypes += keys.assumedDataType(network, first);
        addKnown(result.flops, row.flops);
        result.rows.push_back(std::move(row));
    }
    assumedTypes.removeAll(QString());
    assumedTypes.removeDuplicates();
    if (!assumedTypes.isEmpty())
        result.notices += Tr::tr("The network’s data type is unknown; it was matched with %1.")
                              .arg(listed(assumedTypes));
}

void addUp(Estimate &result)
{
    for (qsizetype index = 0; index < result.devices.size(); ++index) {
        Estimate::Device &device = result.devices[index];
        for (const Estimate::Row &row : result.rows) {
            addKnown(device.timeS, row.timesS[index]);
            device.layersCovered += row.timesS[index] ? int(row.layers.size()) : 0;
            device.flopsCovered += row.timesS[index] ? row.flops.value_or(0) : 0;
        }
    }
    // One device that covers next to nothing must not shrink the common set for all the others.
    int mostCovered = 1;
    for (const Estimate::Device &device : std::as_const(result.devices))
        mostCovered = std::max(mostCovered, device.layersCovered);
    QList<qsizetype> ranked;
    for (qsizetype index = 0; index < result.devices.size(); ++index) {
        result.devices[index].isRanked = 2 * result.devices[index].layersCovered >= mostCovered;
        if (!result.devices[index].isRanked)
            continue;
        ranked += index;
        Estimate::Device &device = result.devices[index];
        device.isWellCovered = result.flops > 0 ? 2 * device.flopsCovered >= *result.flops
                                                : 2 * device.layersCovered >= result.layers;
    }
    for (Estimate::Row &row : result.rows) {
        row.isCommon = row.isCovered && std::ranges::all_of(ranked, [&](qsizetype index) {
                           return row.timesS[index].has_value();
                       });
        if (!row.isCommon)
            continue;
        for (const qsizetype index : std::as_const(ranked))
            addKnown(result.devices[index].commonTimeS, row.timesS[index]);
        result.commonLayers += int(row.layers.size());
    }
}

} // namespace

Estimate estimate(const RunView &network, const RunViews &catalogs)
{
    Estimate result{.network = network};
    const QStringList labels = shortLabels(catalogs);
    for (qsizetype index = 0; index < catalogs.size(); ++index)
        result.devices += Estimate::Device{catalogs[index], labels[index]};
    lookUpRows(result, catalogs);
    addUp(result);

    QList<std::optional<double>> common;
    for (const Estimate::Device &device : std::as_const(result.devices))
        common += device.commonTimeS;
    if (areComparable(catalogs))
        result.winner = soleSmallest(common);
    result.notices += comparabilityNotices(catalogs);
    if (network.conditions[Condition::Pass] == trainingPass && !catalogs.isEmpty()
        && catalogs.first().conditions[Condition::Pass] == inferencePass)
        result.notices +=
            Tr::tr("The estimate is for inference, though the network was timed in training.");
    return result;
}

const RunView *bestCovered(const RunViews &networks, const RunViews &catalogs,
                           const std::stop_token &stop)
{
    const WorkloadKeys catalogKeys(catalogs);
    QList<QHash<QString, double>> times;
    for (const RunView &catalog : catalogs)
        times += timesByKey(catalog, catalogKeys);

    const RunView *best = nullptr;
    qsizetype mostLayers = -1;
    for (const RunView &network : networks) {
        throwIfStopped(stop);
        WorkloadKeys keys = catalogKeys;
        keys.add(network);
        QStringList wanted;
        for (const Layer &layer : network.layers()) {
            if (layer.phase != Phase::Backward)
                wanted += keys.keyOf(network, layer);
        }
        qsizetype layers = 0;
        for (const QHash<QString, double> &catalog : std::as_const(times))
            layers =
                std::max<qsizetype>(layers, std::ranges::count_if(wanted, [&](const QString &key) {
                                        return catalog.contains(key);
                                    }));
        if (layers > mostLayers) {
            best = &network;
            mostLayers = layers;
        }
    }
    return best;
}

QString describeCoverage(const Estimate &estimate, const Estimate::Device &device)
{
    const QString layers =
        Tr::tr("%1 of %2 layers")
            .arg(formatCount(device.layersCovered), formatCount(estimate.layers));
    return estimate.flops > 0 ? Tr::tr("%1, %2 of the FLOPs")
                                    .arg(layers, formatShare(device.flopsCovered / *estimate.flops))
                              : layers;
}

RunViews networksAmong(RunViews runs)
{
    runs.removeIf([](const RunView &run) { return run.isCatalog(); });
    return runs;
}

RunViews catalogsAmong(RunViews runs)
{
    runs.removeIf([](const RunView &run) { return !run.isCatalog(); });
    return runs;
}

} // namespace Layerscope
