#pragma once

#include "chartspec.h"
#include "forecast.h"

// What predictions add to the estimate's caption and tables, and their chart.
namespace Layerscope {

QString forecastHeadline(const Estimate &estimate, const Forecast &forecast);
QStringList forecastNotices(const Estimate &estimate, const Forecast &forecast);

// These refer to their arguments. The rows are the estimate's, and its devices.
QList<Column> forecastWorkloadColumns(const Estimate &estimate, const Forecast &forecast,
                                      const QList<int> &rows);
QList<Column> forecastTotalColumns(const Estimate &estimate, const Forecast &forecast);

// A bar per device, measured time and then predicted, with the range across its end.
ChartSpec forecastChart(const Caption &caption, const Estimate &estimate, const Forecast &forecast);

} // namespace Layerscope
