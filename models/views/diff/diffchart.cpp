#include "diffchart.h"

#include "colors.h"
#include "stepchange.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {

ChartSpec diffChart(const DiffModel &model)
{
    ChartSpec spec{.caption = model.caption(),
                   .x = {Tr::tr("Change in time per iteration"), Unit::Seconds}};
    // Without comparable runs, "slower" would be a verdict that the headline denies.
    const bool judges = model.diff().isComparable;
    ChartSeries slower{judges ? Tr::tr("Slower") : Tr::tr("More time"), ChartSeries::Bars,
                       categoryColor(1)};
    ChartSeries faster{judges ? Tr::tr("Faster") : Tr::tr("Less time"), ChartSeries::Bars,
                       categoryColor(4)};
    ChartSeries noise{Tr::tr("Within noise"), ChartSeries::Bars};
    ChartSeries unchanged{.style = ChartSeries::Bars}; // Nothing to see, so not in the legend.

    QList<int> rows = model.topRows();
    std::ranges::stable_sort(rows, std::greater(),
                             [&](int row) { return std::abs(model.change(row).lostS()); });
    // It is in no layer, and often the largest change of all.
    ChartSeries idle{Tr::tr("Idle"), ChartSeries::Bars, idleColor(IdleCause::Python)};
    for (const PartChange &part : judges &&model.diff().filter.isEmpty()
                                      ? partChanges(model.diff())
                                      : std::vector<PartChange>()) {
        if (part.key != u"idle" || rows.isEmpty()
            || std::abs(part.lostS()) < std::abs(model.change(rows.first()).lostS()) / 2)
            continue;
        idle.points += ChartPoint{.x = part.lostS(),
                                  .toolTip = formatTime(part.oldS) + " → " + formatTime(part.newS),
                                  .label = formatChange(part.lostS(), Unit::Seconds)};
        spec.y.categories += Tr::tr("GPU idle, between the layers");
    }
    spec.y.allCategories = rows.size() + idle.points.size();
    for (const int row : rows.mid(0, mostCategories)) {
        const Diff::Change &change = model.change(row);
        const QString status = model.cell(row, "status").text;
        const auto timeText = [](std::optional<double> timeS) {
            return timeS ? formatTime(*timeS) : Tr::tr("none");
        };
        ChartSeries &series = change.lostS() == 0                                    ? unchanged
                              : change.isWithinNoise == true || model.isFoldRow(row) ? noise
                              : change.lostS() > 0                                   ? slower
                                                                                     : faster;
        series.points += ChartPoint{.x = change.lostS(),
                                    .y = double(spec.y.categories.size()),
                                    .toolTip = model.nameOf(change) + '\n' + timeText(change.oldS)
                                               + " → " + timeText(change.newS),
                                    .label = formatChange(change.lostS(), Unit::Seconds),
                                    .layers = model.layersOf(row),
                                    .row = row};
        spec.y.categories += change.oldRow.has_value() == change.newRow.has_value()
                                 ? model.nameOf(change)
                                 : model.nameOf(change) + " (" + status + ')';
    }
    spec.series = {idle, slower, faster, noise, unchanged};
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
