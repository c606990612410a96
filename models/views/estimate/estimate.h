#pragma once

#include "runview.h"
#include "stop.h"

namespace Layerscope {

// A network's time on the devices of some catalogs, from exact matches of its workloads.
struct Estimate
{
    // The network's layers of one workload, or of one type where the workload is not known.
    struct Row
    {
        QString name;
        QList<int> layers;
        std::optional<double> flops;
        QList<std::optional<double>> timesS; // Of all these layers, on each device.
        double calls = 0;
        bool isCovered = false; // On some device.
        bool isCommon = false; // On every device that is ranked.
    };

    struct Device
    {
        RunView catalog;
        QString label;
        std::optional<double> timeS; // Of the layers that it covers.
        std::optional<double> commonTimeS;
        int layersCovered = 0;
        double flopsCovered = 0;
        bool isRanked = false; // It covers at least half as many layers as any other.
        // Also half of the FLOPs, or else of the layers. If not, its time must not pass for the
        // network's.
        bool isWellCovered = false;
    };

    RunView network;
    int layers = 0; // Those that an inference runs, so without backward ones.
    int commonLayers = 0;
    std::optional<double> flops;
    std::vector<Row> rows;
    QList<Device> devices;
    std::optional<int> winner; // On the common layers.
    QStringList notices;
};

Estimate estimate(const RunView &network, const RunViews &catalogs);
// The network of which the catalogs cover most layers; the first among equals.
const RunView *bestCovered(const RunViews &networks, const RunViews &catalogs,
                           const std::stop_token &stop = {});

// "50 of 176 layers, 91.0% of the FLOPs"
QString describeCoverage(const Estimate &estimate, const Estimate::Device &device);

RunViews networksAmong(RunViews runs);
RunViews catalogsAmong(RunViews runs);

} // namespace Layerscope
