#pragma once

#include "estimate.h"
#include "predictor.h"

namespace Layerscope {

// An estimate with predictions for the layers that a device never ran.
struct Forecast
{
    // Measured and predicted time together.
    struct Sum
    {
        double measuredS = 0;
        double predictedS = 0;
        double lowS = 0;
        double highS = 0;

        double timeS() const { return measuredS + predictedS; }
    };

    struct Device
    {
        std::vector<std::optional<Prediction>>
            rows; // For all the layers of each of the estimate's.
        std::optional<Sum> total;
        int layersPredicted = 0;
        double flopsPredicted = 0;
        std::optional<double> usualError;
        bool isRanked = false; // It has a time for half of the FLOPs, or else of the layers.
    };

    // Two devices, on the layers that both have a time for.
    struct Contest
    {
        int rival = 0;
        Sum leaderSum;
        Sum rivalSum;
        int layers = 0;
    };

    QList<Device> devices; // As in the estimate.
    QList<int> ranking; // The ranked devices, fastest first.
    std::optional<Contest> closest; // Of the first, with the rival that comes nearest to it.
    std::optional<int> winner; // Only if its range overlaps no other.
};

// `catalogs` are all that may inform it, the estimate's own among them.
Forecast forecast(const Estimate &estimate, const RunViews &catalogs,
                  const std::stop_token &stop = {});

} // namespace Layerscope
