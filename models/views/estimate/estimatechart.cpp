#include "estimatechart.h"

#include "colors.h"
#include "tr.h"
#include "workloadtext.h"

#include <numeric>

namespace Layerscope {
namespace {

struct Kind
{
    QString name;
    QList<int> rows;
    double timeS = 0; // On all devices.
};

// Single workloads are too many to colour, so they go by operator and kernel: "conv2d 3×3".
QString kindOf(const Estimate &estimate, const Estimate::Row &row)
{
    const auto &workload = estimate.network.layers()[row.layers.first()].workload;
    if (!workload || workload->geometry.op == Operator::Opaque)
        return row.name;
    const Geometry &geometry = workload->geometry;
    if (!geometry.hasWindow())
        return operatorName(geometry);
    return operatorName(geometry) + ' ' + shapeText(geometry.window.kernel)
           + (geometry.groups > 1 ? Tr::tr(", grouped") : QString());
}

// Costliest first.
QList<Kind> kindsAmong(const EstimateModel &model, const QList<int> &rows)
{
    QMap<QString, Kind> kinds;
    for (const int row : rows) {
        const QString name = kindOf(model.estimate(), model.estimateRow(row));
        Kind &kind = kinds[name];
        kind.name = name;
        kind.rows += row;
        for (const std::optional<double> &timeS : model.estimateRow(row).timesS)
            kind.timeS += timeS.value_or(0);
    }
    QList<Kind> sorted = kinds.values();
    std::ranges::stable_sort(sorted, std::greater(), &Kind::timeS);
    return sorted;
}

ChartSeries segmentsOf(const EstimateModel &model, const QString &name, const QColor &color,
                       const QList<int> &rows)
{
    ChartSeries series{name, ChartSeries::Bars, color};
    const Estimate &estimate = model.estimate();
    for (qsizetype device = 0; device < estimate.devices.size(); ++device) {
        std::optional<double> timeS;
        LayerSet layers{estimate.network.id};
        for (const int row : rows) {
            const Estimate::Row &own = model.estimateRow(row);
            addKnown(timeS, own.timesS[device]);
            layers.layers += own.timesS[device] ? own.layers : QList<int>();
        }
        // A short bar for a few layers would look like a fast device.
        if (timeS && estimate.devices[device].isWellCovered) {
            series.points += ChartPoint{
                .x = *timeS,
                .y = double(device),
                .toolTip = Tr::tr("%1\nEstimated %2 on %3")
                               .arg(name, formatTime(*timeS), estimate.devices[device].label),
                .layers = layers,
                .row = rows.size() == 1 ? rows.first() : -1};
        }
    }
    return series;
}

// The fastest first, and those without a bar last.
void rankRows(ChartSpec &spec, const Estimate &estimate)
{
    QList<int> order(estimate.devices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) {
        const Estimate::Device &device = estimate.devices[index];
        return std::pair(!device.isWellCovered,
                         estimate.winner ? device.commonTimeS : std::nullopt);
    });
    const QStringList names = spec.y.categories;
    for (qsizetype row = 0; row < order.size(); ++row)
        spec.y.categories[row] = names[order[row]];
    for (ChartSeries &series : spec.series) {
        for (ChartPoint &point : series.points)
            point.y = double(order.indexOf(int(point.y)));
    }
}

} // namespace

ChartSpec estimateChart(const EstimateModel &model)
{
    ChartSpec spec{.caption = model.caption(),
                   .x = {Tr::tr("Estimated time of the covered layers"), Unit::Seconds}};
    QList<int> common;
    QList<int> others;
    for (int row = 0; row < model.rowCount(); ++row) {
        if (model.estimateRow(row).isCovered)
            (model.estimateRow(row).isCommon ? common : others) += row;
    }
    if (common.isEmpty() && others.isEmpty())
        return spec;

    const auto add = [&](const QString &name, const QList<int> &rows, bool isCommon) {
        if (!rows.isEmpty())
            spec.series += segmentsOf(
                model, name, isCommon ? categoryColor(int(spec.series.size())) : QColor(), rows);
    };
    constexpr qsizetype mostKinds = 6;
    const QList<Kind> kinds = kindsAmong(model, common);
    QList<int> rest;
    for (qsizetype rank = 0; rank < kinds.size(); ++rank) {
        if (rank < mostKinds || kinds.size() == mostKinds + 1)
            add(kinds[rank].name, kinds[rank].rows, true);
        else
            rest += kinds[rank].rows;
    }
    add(Tr::tr("%Ln other workload(s)", nullptr, rest.size()), rest, true);
    add(Tr::tr("Not covered on every ranked device"), others, false);

    // Bars of no length at the end of each stack carry its total.
    ChartSeries totals{.style = ChartSeries::Bars};
    const Estimate &estimate = model.estimate();
    for (const Estimate::Device &device : estimate.devices) {
        totals.points += ChartPoint{.y = double(spec.y.categories.size()),
                                    .label = device.isWellCovered ? formatTime(*device.timeS)
                                                                  : Tr::tr("too little covered")};
        spec.y.categories +=
            Tr::tr("%1 (%2)").arg(device.label, describeCoverage(estimate, device));
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    spec.series += totals;
    rankRows(spec, estimate);
    return spec;
}

} // namespace Layerscope
