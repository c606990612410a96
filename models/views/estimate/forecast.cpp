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

std::optional<Forecast::Contest> contestOf(int leader, int rival, const Forecast &result,
                                           const Estimate &estimate)
{
    std::optional<Forecast::Sum> leaderSum;
    std::optional<Forecast::Sum> rivalSum;
    int layers = 0;
    for (size_t index = 0; index < estimate.rows.size(); ++index) {
        const Estimate::Row &row = estimate.rows[index];
        const auto isKnownOn = [&](int device) {
            return row.timesS[device] || result.devices[device].rows[index];
        };
        if (!isKnownOn(leader) || !isKnownOn(rival))
            continue;
        layers += int(row.layers.size());
        addRow(leaderSum, row.timesS[leader], result.devices[leader].rows[index]);
        addRow(rivalSum, row.timesS[rival], result.devices[rival].rows[index]);
    }
    return layers > 0 ? std::optional(Forecast::Contest{rival, *leaderSum, *rivalSum, layers})
                      : std::nullopt;
}

void rankDevices(Forecast &result, const Estimate &estimate)
{
    QList<int> &ranking = result.ranking;
    std::ranges::stable_sort(ranking, {},
                             [&](int device) { return result.devices[device].total->timeS(); });
    // A total may be small only for lacking some layers.
    for (int &device : ranking) {
        if (const auto contest = contestOf(ranking.first(), device, result, estimate);
            contest && contest->rivalSum.timeS() < contest->leaderSum.timeS())
            std::swap(ranking.first(), device);
    }
    const auto leadOf = [](const Forecast::Contest &contest) {
        return contest.rivalSum.lowS / contest.leaderSum.highS;
    };
    for (const int rival : ranking.sliced(1)) {
        const auto contest = contestOf(ranking.first(), rival, result, estimate);
        if (!contest) {
            result.closest.reset();
            return;
        }
        if (!result.closest || leadOf(*contest) < leadOf(*result.closest))
            result.closest = contest;
    }
    if (leadOf(*result.closest) > 1)
        result.winner = ranking.first();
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
    if (ranked.size() > 1 && areComparable(ranked))
        rankDevices(result, estimate);
    return result;
}

} // namespace Layerscope
