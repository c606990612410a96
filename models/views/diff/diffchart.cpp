#include "diffchart.h"

#include "colors.h"
#include "stepchange.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct ChangeBar
{
    QString name;
    ChartPoint point;
    bool isNoise = false;
};

ChangeBar barOf(const DiffModel &model, int row)
{
    const Diff::Change &change = model.change(row);
    const auto timeText = [](std::optional<double> timeS) {
        return timeS ? formatTime(*timeS) : Tr::tr("none");
    };
    const QString name = model.nameOf(change);
    return {change.oldRow.has_value() == change.newRow.has_value()
                ? name
                : name + " (" + model.cell(row, "status").text + ')',
            {.x = change.lostS(),
             .toolTip = name + '\n' + timeText(change.oldS) + " → " + timeText(change.newS),
             .layers = model.layersOf(row),
             .row = row},
            change.isWithinNoise == true};
}

// The largest changes, and one bar for the rest, so that they add up. The table has every row.
QList<ChangeBar> barsOf(const DiffModel &model)
{
    constexpr qsizetype mostNamed = 11;
    constexpr double leastShare = 0.03; // Of the longest bar.
    const Diff &diff = model.diff();
    QList<int> rows = model.orderedRows();
    rows.removeIf([&](int row) { return model.isFoldRow(row); });
    if (rows.isEmpty())
        return {};
    const auto sizeOf = [&](int row) { return std::abs(model.change(row).lostS()); };
    std::ranges::stable_sort(rows, std::greater(), sizeOf);

    QList<ChangeBar> bars;
    double longestS = sizeOf(rows.first());
    // Idle time is in no layer, and often the largest change of all.
    if (diff.isComparable && diff.filter.isEmpty()) {
        for (const PartChange &part : partChanges(diff)) {
            if (part.key != u"idle" || std::abs(part.lostS()) <= longestS / 2)
                continue;
            bars += {Tr::tr("GPU idle, between the layers"),
                     {.x = part.lostS(),
                      .toolTip = formatTime(part.oldS) + " → " + formatTime(part.newS)}};
            longestS = std::max(longestS, std::abs(part.lostS()));
        }
    }
    while (!rows.isEmpty()
           && (rows.size() == 1
               || (bars.size() < mostNamed && sizeOf(rows.first()) > leastShare * longestS)))
        bars += barOf(model, rows.takeFirst());
    if (rows.isEmpty())
        return bars;
    ChangeBar rest{bars.isEmpty() ? Tr::tr("All %1 rows").arg(formatCount(rows.size()))
                                  : Tr::tr("The other %1 together").arg(formatCount(rows.size()))};
    for (const int row : std::as_const(rows))
        rest.point.x += model.change(row).lostS();
    return bars << rest;
}

} // namespace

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
    for (ChangeBar &bar : barsOf(model)) {
        const double lostS = bar.point.x;
        bar.point.y = double(spec.y.categories.size());
        bar.point.label = formatChange(lostS, Unit::Seconds);
        (lostS == 0    ? unchanged
         : bar.isNoise ? noise
         : lostS > 0   ? slower
                       : faster)
            .points += bar.point;
        spec.y.categories += bar.name;
    }
    spec.series = {slower, faster, noise, unchanged};
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
