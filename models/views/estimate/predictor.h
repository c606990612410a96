#pragma once

#include "stop.h"
#include "workloadsizes.h"

#include <QHash>

namespace Layerscope {

struct Prediction
{
    double timeS = 0;
    double rangeFactor = 1; // The range is the time divided and multiplied by this.
    double usualError = 0; // The median on held-out workloads, as a share.
    bool usesOtherDevices = false;

    double lowS() const { return timeS / rangeFactor; }
    double highS() const { return timeS * rangeFactor; }
};

// Predicts times of workloads that a device never ran, from those that it ran and from how it
// compares with other devices. docs/formulas.md gives the method and its errors.
class Predictor
{
public:
    explicit Predictor(const RunViews &catalogs);

    // For one call of each workload. Nothing for one that is unlike all that the device measured.
    std::vector<std::optional<Prediction>> predict(RunId device,
                                                   const std::vector<WorkloadSizes> &workloads,
                                                   const std::stop_token &stop) const;

private:
    struct Measurements
    {
        std::vector<WorkloadSizes> workloads;
        QHash<QString, double> logTimes; // By key.
    };

    class Model;

    RunViews m_catalogs;
    QMap<RunId, QHash<QString, Measurements>> m_measurements; // Then by kind.
};

} // namespace Layerscope
