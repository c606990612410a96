#include "splitbars.h"

#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {

void addSplitBars(ChartSpec &spec, const QList<SplitBar> &bars)
{
    for (const SplitPart &part : splitParts())
        spec.series += ChartSeries{part.title, ChartSeries::Bars, part.color};
    spec.series += ChartSeries{Tr::tr("On the host"), ChartSeries::Bars};
    spec.y.allCategories = bars.size();
    for (const SplitBar &bar : bars.mid(0, mostCategories)) {
        const int row = int(spec.y.categories.size());
        spec.y.categories += bar.name;
        ChartPoint *last = nullptr;
        const auto add = [&](ChartSeries &series, double timeS) {
            if (timeS > 0)
                last = &series.points.emplace_back(
                    ChartPoint{.x = timeS,
                               .y = double(row),
                               .toolTip = QString("%1\n%2: %3 (%4)")
                                              .arg(bar.name, series.name, formatTime(timeS),
                                                   formatShare(timeS / bar.lengthS)),
                               .layers = bar.layers,
                               .row = row});
        };
        for (qsizetype part = 0; part < splitParts().size() && bar.split; ++part)
            add(spec.series[part], splitParts()[part].secondsIn(*bar.split));
        if (!bar.split)
            add(spec.series.last(), bar.lengthS);
        if (last)
            last->label =
                formatTime(bar.lengthS) + (bar.remark.isEmpty() ? QString() : " · " + bar.remark);
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
}

QList<Column> splitColumns(const std::function<std::optional<Split>(int row)> &splitOf, int rows)
{
    QList<Column> columns;
    for (const SplitPart &part : splitParts()) {
        const auto cell = [=](int row) {
            const auto split = splitOf(row);
            return split ? Cell(part.secondsIn(*split)) : Cell();
        };
        bool hasAny = false;
        for (int row = 0; row < rows && !hasAny; ++row)
            hasAny = cell(row).value.toDouble() > 0;
        columns += Column{part.key, part.title, Unit::Seconds, part.meaning, cell, shownIf(hasAny)};
    }
    return columns;
}

} // namespace Layerscope
