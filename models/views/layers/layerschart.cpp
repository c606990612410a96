#include "layerschart.h"

#include "colors.h"
#include "notices.h"
#include "roofline.h"
#include "stepwording.h"
#include "tr.h"

namespace Layerscope {

Caption chartCaption(const LayerModel &model, bool drawsFlops)
{
    Caption caption = model.caption();
    for (const RunView &run : model.listing().runs) {
        QStringList undrawn = roofNotices({run})
                              << aboveRoofNotice(run, farAboveRoof) << trainingRateNotice(run);
        if (!drawsFlops)
            undrawn << unknownCostNotice(run) << forwardFlopsNotice(run);
        caption.notices.removeIf([&](const QString &notice) { return undrawn.contains(notice); });
    }
    return caption;
}

ChartSpec layersChart(const LayerModel &model)
{
    ChartSpec spec{chartCaption(model, model.leadingKey() == u"flops")};
    if (model.listing().runs.size() != 1)
        return spec;
    const auto text = [&](int row, const QString &key) {
        return model.columns()[model.columnOf(key)].textOf(model.cell(row, key));
    };
    const Column &leading = model.columns()[model.columnOf(model.leadingKey())];
    const bool isTime = leading.unit == Unit::Seconds;
    spec.caption.title = (isTime ? Tr::tr("Where the time goes: %1") : leading.title + ": %1")
                             .arg(spec.caption.title);
    spec.x = {isTime ? Tr::tr("Time per iteration") : leading.title, leading.unit};

    ChartSeries bars{.style = ChartSeries::Bars, .color = runColor(model.listing().runs.first())};
    for (const int row : model.leadingRows(mostCategories)) {
        // A name such as "3" does not say what the layer is.
        QString name = text(row, "name");
        if (const QString type = text(row, "type"); model.listing().groupBy == GroupBy::None
                                                    && !model.listing().runs.first().isCatalog()
                                                    && !name.contains(type, Qt::CaseInsensitive))
            name += ' ' + type;
        const QString shapes = name.contains(text(row, "shapes")) ? QString() : text(row, "shapes");
        const int count = model.cell(row, "count").value.toInt();
        const QString share = text(row, "share");
        const QString value = text(row, leading.key) + (share.isEmpty() ? share : " · " + share);
        const QString category =
            count > 1 ? QString("%1 (%2)").arg(name, formatCount(count)) : name;
        bars.points += ChartPoint{.x = leading.cell(row).value.toDouble(),
                                  .y = double(spec.y.categories.size()),
                                  .toolTip = (category + '\n' + shapes).trimmed() + '\n' + value,
                                  .label = value,
                                  .layers = model.layersOf(row),
                                  .row = row};
        if (isTime && spec.y.categories.isEmpty() && !share.isEmpty() && model.rowCount() > 1)
            spec.conclusion =
                Tr::tr("%1 takes %2 of the layers’ time.").arg(shortened(category), share) + ' '
                + stepBesideLayers(model.listing().runs.first());
        spec.y.categories += shapes.isEmpty() ? category : category + " · " + shapes;
    }
    if (bars.points.size() == mostCategories)
        spec.y.allCategories = model.rowCount();
    spec.series = {bars};
    if (leading.key == u"flops")
        spec.caption.notices += undrawnLayersNotice(model.listing(), Measure::Flops);
    spec.caption.notices.removeAll(QString());
    return spec;
}

QString undrawnLayersNotice(const LayerListing &listing, Measure measure)
{
    // The run's own notices count the layers without a time.
    if (measure == Measure::Time)
        return {};
    const RunView &run = listing.runs.first();
    QStringList types;
    int count = 0;
    for (const int index : matchingLayers(run, listing.filter)) {
        const Layer &layer = run.layers()[index];
        const Figures figures = figuresOf(run, layer);
        const bool isUnknown =
            measure == Measure::Flops ? !figures.flops : figures.lacksFlops && !figures.parameters;
        if (!isUnknown || layer.phase == Phase::Backward)
            continue;
        ++count;
        // Those that may be costly matter most.
        if (const QString type = layer.type.isEmpty() ? layer.name : layer.type;
            types.size() < 100 && !types.contains(type))
            types.insert(figures.lacksFlops ? 0 : types.size(), type);
    }
    if (count == 0)
        return {};
    return (measure == Measure::Flops
                ? Tr::tr("The chart leaves out %Ln layer(s) whose FLOPs are unknown (%1).", nullptr,
                         count)
                : Tr::tr("The chart leaves out %Ln layer(s) whose parameters are unknown (%1).",
                         nullptr, count))
        .arg(listed(types));
}

} // namespace Layerscope
