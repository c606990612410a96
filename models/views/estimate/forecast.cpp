#include "forecast.h"

#include "notices.h"

namespace Layerscope {
namespace {

std::vector<std::optional<Prediction>> predictRows(const Estimate &estimate, qsizetype device,
                                                   const Predictor &predictor,
                                                   const std::stop_token &stop)
{
    const RunView &network = estimate.network;
    std::vector<size_t> rows;
    std::vector<WorkloadSizes> workloads;
    for (size_t index = 0; index < estimate.rows.size(); ++index) {
        const Estimate::Row &row = estimate.rows[index];
        if (const auto sizes = WorkloadSizes::of(network, network.layers()[row.layers.first()]);
            sizes && !row.timesS[device]) {
            rows.push_back(index);
            workloads.push_back(*sizes);
        }
    }
    const auto perCall = predictor.predict(estimate.devices[device].catalog.id, workloads, stop);
    std::vector<std::optional<Prediction>> predictions(estimate.rows.size());
    for (size_t index = 0; index < rows.size(); ++index) {
        if (std::optional<Prediction> &own = predictions[rows[index]] = perCall[index])
            own->timeS *= estimate.rows[rows[index]].calls;
    }
    return predictions;
}

// The errors of a network's layers go together, so the ranges add up in full.
void addRow(std::optional<Forecast::Sum> &total, std::optional<double> measuredS,
            const std::optional<Prediction> &prediction)
{
    if (!measuredS && !prediction)
        return;
    Forecast::Sum &sum = total ? *total : total.emplace();
    (measuredS ? sum.measuredS : sum.predictedS) += measuredS ? *measuredS : prediction->timeS;
    sum.lowS += measuredS ? *measuredS : prediction->lowS();
    sum.highS += measuredS ? *measuredS : prediction->highS();
}

Forecast::Device forecastOn(const Estimate &estimate, qsizetype index, const Predictor &predictor,
                            const std::stop_token &stop)
{
    Forecast::Device device{predictRows(estimate, index, predictor, stop)};
    double weightedError = 0;
    for (size_t row = 0; row < estimate.rows.size(); ++row) {
        addRow(device.total, estimate.rows[row].timesS[index], device.rows[row]);
        if (!device.rows[row])
            continue;
        device.layersPredicted += int(estimate.rows[row].layers.size());
        device.flopsPredicted += estimate.rows[row].flops.value_or(0);
        weightedError += device.rows[row]->usualError * device.rows[row]->timeS;
    }
    if (device.layersPredicted > 0)
        device.usualError = weightedError / device.total->predictedS;
    const Estimate::Device &measured = estimate.devices[index];
    device.isRanked =
        device.total
        && (estimate.flops > 0
                ? 2 * (measured.flopsCovered + device.flopsPredicted) >= *estimate.flops
                : 2 * (measured.layersCovered + device.layersPredicted) >= estimate.layers);
    return device;
}

void rankDevices(Forecast &result, const Estimate &estimate)
{
    for (size_t index = 0; index < estimate.rows.size() && !result.ranking.isEmpty(); ++index) {
        const Estimate::Row &row = estimate.rows[index];
        if (!std::ranges::all_of(result.ranking, [&](int device) {
                return row.timesS[device] || result.devices[device].rows[index];
            }))
            continue;
        result.commonLayers += int(row.layers.size());
        for (const int device : std::as_const(result.ranking))
            addRow(result.devices[device].common, row.timesS[device],
                   result.devices[device].rows[index]);
    }
    result.areComparable = result.areComparable && result.commonLayers > 0;
    if (!result.areComparable || result.ranking.size() < 2)
        return;
    const auto commonOf = [&](int device) { return *result.devices[device].common; };
    std::ranges::stable_sort(result.ranking, {},
                             [&](int device) { return commonOf(device).timeS(); });
    if (std::ranges::all_of(result.ranking.sliced(1), [&](int device) {
            return commonOf(result.ranking.first()).highS < commonOf(device).lowS;
        }))
        result.winner = result.ranking.first();
}

} // namespace

Forecast forecast(const Estimate &estimate, const RunViews &catalogs, const std::stop_token &stop)
{
    const Predictor predictor(catalogs);
    Forecast result;
    RunViews ranked;
    for (int index = 0; index < estimate.devices.size(); ++index) {
        if (result.devices.emplace_back(forecastOn(estimate, index, predictor, stop)).isRanked) {
            result.ranking += index;
            ranked += estimate.devices[index].catalog;
        }
    }
    result.areComparable = areComparable(ranked);
    rankDevices(result, estimate);
    return result;
}

} // namespace Layerscope
