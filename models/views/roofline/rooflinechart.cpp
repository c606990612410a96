#include "rooflinechart.h"

#include "colors.h"
#include "notices.h"
#include "roofline.h"
#include "tr.h"

#include <cmath>

namespace Layerscope {
namespace {

constexpr qsizetype mostTypes = 7;
constexpr qsizetype mostPoints = 5000;

QStringList costliestTypes(const RooflineModel &model)
{
    QMap<QString, double> times;
    for (int row = 0; row < model.rowCount(); ++row)
        times[model.layerOf(row).type] += *model.layerOf(row).timeS;
    QStringList types = times.keys();
    std::ranges::stable_sort(types, std::greater(),
                             [&](const QString &type) { return times[type]; });
    return types;
}

ChartPoint pointOf(const RooflineModel &model, int row, double longestS)
{
    const RooflineModel::Point &point = model.points()[row];
    const Figures &figures = point.figures;
    QString toolTip =
        Tr::tr("%1\n%2\n%3, %4")
            .arg(model.layerOf(row).name, model.runs()[point.run].label, formatTime(*figures.timeS),
                 formatQuantity(*figures.flopsPerSecond(), Unit::FlopsPerSecond));
    if (const auto share = figures.shareOfRoof())
        toolTip +=
            '\n'
            + Tr::tr("%1 of the %2 roof").arg(formatQuantity(*share, Unit::Share), figures.bound());
    if (figures.shareOfRoof() > 1)
        toolTip += ": " + reasonForExceeding(model.layerOf(row), figures);
    // The area is in proportion to the time, but no point vanishes.
    const bool isInHeadline = figures.savingS && row == model.rowWithMostToGain();
    return {.x = *figures.intensity(),
            .y = *figures.flopsPerSecond(),
            .toolTip = toolTip,
            .label = isInHeadline ? shortened(model.layerOf(row).name, 48) : QString(),
            .layers = model.layersOf(row),
            .row = row,
            .size = std::max(20 * std::sqrt(*figures.timeS / longestS), 4.0),
            .marker = model.runs().size() > 1 ? std::optional(model.runs()[point.run].style)
                                              : std::nullopt};
}

void addRoofs(ChartSpec &spec, const RunView &run)
{
    const auto bandwidth = run.peaks ? (*run.peaks)[Peak::Bandwidth] : std::nullopt;
    const QList<Peak> roofs = bandwidth ? roofsInUse(run) : QList<Peak>();
    for (const Peak roof : roofs) {
        const double rate = *(*run.peaks)[roof];
        const QString name = Tr::tr("%1 %2 roof").arg(run.deviceLabel(), peakName(roof));
        if (std::ranges::find(spec.series, name, &ChartSeries::name) != spec.series.end())
            continue;
        constexpr double far = 1e9;
        spec.series += ChartSeries{
            name,
            ChartSeries::Limit,
            runColor(run),
            {{1 / far, *bandwidth / far}, {rate / *bandwidth, rate}, {far, rate}},
            int(std::ranges::count(spec.series, ChartSeries::Limit, &ChartSeries::style))};
        spec.inView += QPointF(rate / *bandwidth, rate);
    }
}

} // namespace

ChartSpec rooflineChart(const RooflineModel &model)
{
    ChartSpec spec{model.caption(),
                   {Tr::tr("Arithmetic intensity (FLOP per byte)"), Unit::Number, ChartAxis::Log10},
                   {Tr::tr("Achieved"), Unit::FlopsPerSecond, ChartAxis::Log10}};
    QList<int> rows = model.orderedRows();
    if (rows.isEmpty())
        return spec;
    // Large points come first, so that they do not hide the small ones.
    std::ranges::stable_sort(rows, std::greater(),
                             [&](int row) { return model.layerOf(row).timeS; });
    spec.caption.notices += model.rowCount() > mostPoints
                                ? Tr::tr("The %1 slowest layers are drawn; area shows time.")
                                      .arg(formatCount(mostPoints))
                                : Tr::tr("Area shows time.");

    const QStringList types = costliestTypes(model);
    for (const QString &type : types.mid(0, mostTypes))
        spec.series +=
            ChartSeries{type, ChartSeries::Points, categoryColor(int(spec.series.size()))};
    if (types.size() > mostTypes)
        spec.series += ChartSeries{Tr::tr("Other types"), ChartSeries::Points};
    // Shapes tell the types apart in grey print too, unless they are needed for the runs.
    for (int type = 0; type < spec.series.size() && model.runs().size() == 1; ++type)
        spec.series[type].marker = type;
    for (const int row : rows.mid(0, mostPoints))
        spec.series[std::min(types.indexOf(model.layerOf(row).type), mostTypes)].points +=
            pointOf(model, row, *model.layerOf(rows.first()).timeS);

    const QStringList labels = shortLabels(model.runs());
    for (int run = 0; run < labels.size() && labels.size() > 1; ++run)
        spec.series += ChartSeries{
            .name = labels[run], .style = ChartSeries::Points, .marker = model.runs()[run].style};
    for (const RunView &run : model.runs())
        addRoofs(spec, run);
    return spec;
}

} // namespace Layerscope
