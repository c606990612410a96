#include "breakdownchart.h"

#include "colors.h"
#include "layerschart.h"
#include "notices.h"
#include "stepwording.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct TypeTotal
{
    QString type;
    double size = 0;
};

// Largest first.
QList<TypeTotal> byType(const RunView &run, const QList<int> &layers, Measure measure)
{
    QMap<QString, double> sizes;
    for (const int index : layers)
        sizes[run.layers()[index].type] += sizeOf(run, run.layers()[index], measure).value_or(0);
    QList<TypeTotal> totals;
    for (const auto &[type, size] : sizes.asKeyValueRange())
        totals += {type, size};
    std::ranges::stable_sort(totals, std::greater(), &TypeTotal::size);
    return totals;
}

} // namespace

ChartSpec breakdownChart(const LayerModel &model, Measure measure)
{
    ChartSpec spec{chartCaption(model, measure == Measure::Flops)};
    spec.caption.notices.removeAll(LayerModel::classNotice());
    if (model.listing().runs.size() != 1)
        return spec;
    const RunView &run = model.listing().runs.first();
    const QList<ChartAxis> axes = {{Tr::tr("Time per iteration"), Unit::Seconds},
                                   {Tr::tr("FLOPs"), Unit::Flops},
                                   {Tr::tr("Parameters"), Unit::Count}};
    spec.x = axes[qsizetype(measure)];
    spec.caption.title = Tr::tr("%1, broken down: %2").arg(spec.x.title, run.label);

    const QList<BreakdownBlock> blocks =
        breakDown(run, matchingLayers(run, model.listing().filter), measure);
    if (const QString notice = undrawnLayersNotice(model.listing(), measure); !notice.isEmpty())
        spec.caption.notices += notice;
    if (blocks.isEmpty())
        return spec;
    constexpr qsizetype mostTypes = 7;
    const double whole = blocks.first().size;
    QList<TypeTotal> types = byType(run, blocks.first().layers, measure).mid(0, mostTypes);
    types.removeIf(
        [=](const TypeTotal &total) { return total.type.isEmpty() || total.size < 0.01 * whole; });
    if (types.size() > 1) {
        const QString conclusion = measure == Measure::Time
                                       ? Tr::tr("%1 takes %2 of the layers’ time, and %3 takes %4.")
                                       : Tr::tr("%1 has %2 of the total, and %3 has %4.");
        spec.conclusion =
            conclusion.arg(shortened(types[0].type, 40), formatShare(types[0].size / whole),
                           shortened(types[1].type, 40), formatShare(types[1].size / whole))
            + ' ' + stepBesideLayers(run);
    }

    ChartSeries series{.style = ChartSeries::Blocks};
    for (const BreakdownBlock &block : blocks) {
        // A block has the colour of the type that fills most of it.
        const TypeTotal main = byType(run, block.layers, measure).first();
        const qsizetype rank =
            std::ranges::find(types, main.type, &TypeTotal::type) - types.begin();
        const QColor color = types.isEmpty() && block.depth > 0 ? runColor(run)
                             : rank < types.size() && main.size > 0.6 * block.size
                                 ? categoryColor(int(rank))
                                 : QColor();
        const QString figures = formatQuantity(block.size, spec.x.unit) + " · "
                                + formatQuantity(block.size / whole, Unit::Share);
        series.points += ChartPoint{.x = block.size,
                                    .y = double(block.depth),
                                    .toolTip = block.name + '\n' + figures,
                                    .label = block.name,
                                    .layers = {run.id, block.layers},
                                    .start = block.start,
                                    .color = color};
        spec.y.categories.resize(std::max<qsizetype>(spec.y.categories.size(), block.depth + 1));
    }
    spec.series = {series};
    for (int rank = 0; rank < types.size(); ++rank)
        spec.series +=
            ChartSeries{shortened(types[rank].type, 40), ChartSeries::Blocks, categoryColor(rank)};
    return spec;
}

} // namespace Layerscope
