#pragma once

#include "chartspec.h"
#include "columnsmodel.h"

namespace Layerscope {

// The least time that a network's convolutions and matrix products can take on a device, by its
// peaks alone.
struct RoofBound
{
    QString device;
    std::optional<double> timeS; // Nothing if the device has no peak for any of them.
    double memoryBoundS = 0; // The part in layers that the bandwidth limits.
    int layers = 0;
    QString roofs;
};

RoofBound roofBound(const RunView &network, const DevicePeaks &peaks);

std::shared_ptr<ColumnsModel> boundsTable(const RunView &network,
                                          const std::vector<RoofBound> &bounds);
ChartSpec boundsChart(const TableModel &table);

} // namespace Layerscope
