#include "roofbounds.h"

#include "colors.h"
#include "notices.h"
#include "operatorkinds.h"
#include "roofline.h"
#include "tr.h"

namespace Layerscope {
namespace {

Caption boundsCaption(const RunView &network, const std::vector<RoofBound> &bounds)
{
    Caption caption{.title = Tr::tr("Roofline bound for %1").arg(network.label),
                    .sources = sourceFiles({network})};
    QStringList times;
    for (const RoofBound &bound : bounds) {
        if (bound.timeS)
            times += Tr::tr("%1 on %2").arg(formatTime(*bound.timeS), bound.device);
    }
    caption.headline =
        times.isEmpty()
            ? Tr::tr(
                  "There is no bound: it needs the layers’ shapes, and a peak for their data type.")
            : Tr::tr("By the roofline, this network takes at least %1: a bound, not a prediction.")
                  .arg(listed(times, 4));
    caption.notices = {Tr::tr("It counts only convolutions and matrix products, at their nominal "
                              "FLOPs and the device’s peaks. Real times are often several times as "
                              "long, so bounds do not rank devices."),
                       unknownCostNotice(network)};
    caption.notices.removeAll(QString());
    caption.notices += sourceNotices({network});
    return caption;
}

} // namespace

RoofBound roofBound(const RunView &network, const DevicePeaks &peaks)
{
    RunView onDevice = network;
    onDevice.peaks = std::make_shared<const DevicePeaks>(peaks);
    RoofBound bound{peaks.name};
    QStringList roofs;
    for (const Layer &layer : network.layers()) {
        // A runtime may fuse the other layers away.
        if (layer.phase == Phase::Backward || !layer.workload
            || !isMatrixWork(layer.workload->geometry.op))
            continue;
        const Figures figures = figuresOf(onDevice, layer);
        const auto roof = computeRoofOf(onDevice, layer);
        if (!roof || !figures.flops)
            continue;
        const double computeS = *figures.flops / *peaks[*roof];
        const double memoryS =
            peaks[Peak::Bandwidth] ? figures.leastBytes.value_or(0) / *peaks[Peak::Bandwidth] : 0;
        bound.timeS = bound.timeS.value_or(0) + std::max(computeS, memoryS);
        bound.memoryBoundS += memoryS > computeS ? memoryS : 0;
        ++bound.layers;
        roofs += peakName(*roof) + ' ' + formatRoundQuantity(*peaks[*roof], Unit::FlopsPerSecond);
    }
    if (peaks[Peak::Bandwidth])
        roofs += formatRoundQuantity(*peaks[Peak::Bandwidth], Unit::Bytes) + "/s";
    roofs.removeDuplicates();
    bound.roofs = roofs.join(", ");
    return bound;
}

std::shared_ptr<ColumnsModel> boundsTable(const RunView &network,
                                          const std::vector<RoofBound> &bounds)
{
    const SharedRows rows(bounds);
    const QList<Column> columns = {
        {"device", Tr::tr("Device"), Unit::None, Tr::tr("Whose peaks are assumed"),
         rows.cells(&RoofBound::device)},
        {"least_time_s", Tr::tr("Bound"), Unit::Seconds,
         Tr::tr("The sum of the layers’ times at the roof"), rows.cells([](const RoofBound &bound) {
             return Cell(bound.timeS).marked(Emphasis::AtLeast);
         })},
        {"memory_bound_share", Tr::tr("Memory-bound"), Unit::Share, Tr::tr("Of that time"),
         rows.cells([](const RoofBound &bound) {
             return bound.timeS > 0 ? Cell(bound.memoryBoundS / *bound.timeS) : Cell();
         })},
        {"layers", Tr::tr("Layers"), Unit::Count, Tr::tr("Those that count"),
         rows.cells(&RoofBound::layers)},
        {"roofs", Tr::tr("Roofs"), Unit::None, Tr::tr("For the layers’ data types"),
         rows.cells(&RoofBound::roofs)}};
    return std::make_shared<ColumnsModel>(
        ColumnsModel::Definition{boundsCaption(network, bounds), "bounds", columns, rows.size()});
}

ChartSpec boundsChart(const TableModel &table)
{
    ChartSpec spec{.caption = table.caption(),
                   .x = {Tr::tr("Least time, by the roofline"), Unit::Seconds}};
    ChartSeries bars{.style = ChartSeries::Bars, .color = categoryColor(4)};
    for (const int row : table.orderedRows()) {
        const QVariant timeS = table.cell(row, "least_time_s").value;
        if (!timeS.isValid())
            continue;
        bars.points += ChartPoint{.x = timeS.toDouble(),
                                  .y = double(spec.y.categories.size()),
                                  .toolTip = table.cell(row, "roofs").value.toString(),
                                  .label = "≥ " + formatTime(timeS.toDouble()),
                                  .row = row};
        spec.y.categories += table.cell(row, "device").value.toString();
    }
    spec.series = {bars};
    return spec;
}

} // namespace Layerscope
