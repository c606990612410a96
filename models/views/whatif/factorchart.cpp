#include "colors.h"
#include "notices.h"
#include "tr.h"
#include "whatifcharts.h"
#include "whatifwording.h"

namespace Layerscope {
namespace {

// The change, with what is to be varied as its last speedup, and the text of that.
std::optional<std::pair<Change, QString>> variedIn(const WhatIf &result)
{
    if (!result.recorded || !result.refusal.isEmpty())
        return std::nullopt;
    if (!result.speedups.isEmpty())
        return std::pair(result.change, result.speedups.last().text);
    for (const PathEntry &entry : result.recorded->path) {
        if (auto picks = entry.name.startsWith(u'(')
                             ? std::nullopt
                             : picksOf(entry.name, *result.graph, result.job)) {
            Change change = result.change;
            change.speedups.push_back({std::move(*picks)});
            return std::pair(change, entry.name);
        }
    }
    return std::nullopt;
}

} // namespace

ChartSpec factorChart(const WhatIf &result, const Caption &caption)
{
    ChartSpec spec{caption, {{}, Unit::Ratio, ChartAxis::Log2}, {Tr::tr("Step"), Unit::Seconds}};
    auto varied = variedIn(result);
    if (!varied)
        return spec;
    Change &change = varied->first;
    const QString name = shortened(varied->second, 50);
    const auto stepAt = [&](double timeLeft) {
        change.speedups.back().timeLeft = timeLeft;
        return Replay(*result.graph, result.position, change).stepTimeS();
    };
    const double chosen = result.speedups.isEmpty() ? 1 : result.speedups.last().factor.value_or(1);
    QList<double> factors = {1, 1.25, 1.5, 2, 3, 4, 8, 16};
    if (!factors.contains(chosen))
        factors.insert(std::ranges::lower_bound(factors, chosen) - factors.begin(), chosen);

    const double floorS = stepAt(0);
    ChartSeries line{Tr::tr("predicted"), ChartSeries::Line, runColor(result.run)};
    line.accent = ChartPoint::Accent::Estimated;
    for (const double factor : std::as_const(factors)) {
        const double stepS = stepAt(1 / factor);
        const QString about = Tr::tr("about %1").arg(formatPredicted(stepS));
        line.points += {.x = factor,
                        .y = stepS,
                        .toolTip = NamedSpeedup{name, factor}.description() + '\n' + about,
                        .label = factor == chosen ? about : QString(),
                        .accent = ChartPoint::Accent::Estimated};
    }
    const auto level = [&](const QString &title, ChartSeries::Style style, double timeS) {
        return ChartSeries{title, style, {}, {{1, timeS}, {factors.last(), timeS}}};
    };
    spec.series = {line, level(Tr::tr("recorded"), ChartSeries::Limit, result.stepTimeS()),
                   level(Tr::tr("if it were removed"), ChartSeries::DashedLine, floorS)};
    spec.inView = {{1, 0}, {1, result.stepTimeS()}};
    spec.x.title = Tr::tr("Speed of “%1”").arg(name);

    const double slowS = line.points.first().y;
    const auto enough = std::ranges::find_if(line.points, [&](const ChartPoint &point) {
        return point.y - floorS < 0.01 * result.stepTimeS();
    });
    if (enough == line.points.begin())
        spec.caption.headline =
            Tr::tr("Making “%1” faster gains less than 1% of a step.").arg(name);
    else if (enough != line.points.end())
        spec.caption.headline =
            Tr::tr("Making “%1” faster saves up to about %2 a step, and stops paying at %3.")
                .arg(name, formatPredicted(slowS - floorS),
                     formatRoundQuantity(enough->x, Unit::Ratio));
    else
        spec.caption.headline =
            Tr::tr("Making “%1” twice as fast saves about %2 a step, and removing it about %3.")
                .arg(name, formatPredicted(slowS - line.points[factors.indexOf(2)].y),
                     formatPredicted(slowS - floorS));
    return spec;
}

} // namespace Layerscope
