#include "spreadlegend.h"

#include "benchmarks.h"

namespace Layerscope {

void addSpreadLegend(ChartSpec &spec, const RunViews &runs)
{
    const bool hasWhiskers = std::ranges::any_of(spec.series, [](const ChartSeries &series) {
        return !std::ranges::all_of(series.points, &QLineF::isNull, &ChartPoint::whisker);
    });
    QStringList meanings;
    for (const RunView &run : runs) {
        if (const auto spread = measuredSpread(run))
            meanings += spread->meaning;
    }
    meanings.removeDuplicates();
    if (hasWhiskers)
        spec.series += ChartSeries{meanings.join("; "), ChartSeries::Ranges};
}

} // namespace Layerscope
