#include "servingcharts.h"

#include "colors.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

QColor colorOfCost(const QString &key)
{
    const QHash<QString, QColor> colors = {
        {"weights", kernelColor(KernelCategory::Matmul)},
        {"cache", kernelColor(KernelCategory::Attention)},
        {"other", kernelColor(KernelCategory::Elementwise)},
        {"communication", kernelColor(KernelCategory::Communication)},
        {"host", idleColor(IdleCause::Operators)}};
    return colors.value(key, idleColor(IdleCause::Queued));
}

ChartSpec costsChart(const Serving &serving, const RunView &run, const Caption &caption)
{
    ChartSpec spec{caption, {Tr::tr("Time in a decode step"), Unit::Seconds}};
    ChartSeries bars{.style = ChartSeries::Bars};
    for (const DecodeCost &cost : serving.costs) {
        const QString label = formatTime(cost.timeS) + " · "
                              + formatShare(cost.timeS / serving.phase(StepKind::Decode)->timeS);
        bars.points += ChartPoint{.x = cost.timeS,
                                  .y = double(spec.y.categories.size()),
                                  .toolTip = cost.title + '\n' + label,
                                  .label = label,
                                  .layers = {run.id},
                                  .color = colorOfCost(cost.key)};
        spec.y.categories += cost.title;
    }
    spec.series = {bars};
    return spec;
}

ChartSpec stepsAgainstLoad(const Serving &serving, const RunView &run, const Caption &caption,
                           bool isOfCache)
{
    ChartSpec spec{
        caption,
        {isOfCache ? Tr::tr("Tokens in the cache") : Tr::tr("Tokens in the step"), Unit::Count},
        {Tr::tr("Step"), Unit::Seconds}};
    for (const ServingPhase &phase : serving.phases) {
        const int style = int(phase.kind);
        ChartSeries dots{
            stepKindKey(phase.kind), ChartSeries::Points, categoryColor(style), {}, style};
        for (const Step &step : phase.steps) {
            if (const auto amount = isOfCache ? step.load.cachedTokens : step.load.tokens;
                amount > 0)
                dots.points += {.x = double(*amount),
                                .y = step.span.seconds(),
                                .toolTip = step.name + '\n' + formatTime(step.span.seconds()),
                                .layers = {run.id, {}, step.span}};
        }
        if (dots.points.isEmpty() || (isOfCache && phase.kind != StepKind::Decode))
            continue;
        spec.series += dots;
        spec.inView = {{0, 0}};
        if (const auto &fit = isOfCache ? phase.byCache : phase.byTokens) {
            const double most = std::ranges::max(dots.points, {}, &ChartPoint::x).x;
            spec.series += {
                Tr::tr("%1 + %2 a token").arg(formatTime(fit->fixedS), formatTime(fit->perSampleS)),
                ChartSeries::DashedLine,
                dots.color,
                {{0, fit->fixedS}, {most, fit->timeAt(most)}}};
        }
    }
    return spec;
}

ChartSpec blockChart(const RunView &run, const Caption &caption)
{
    ChartSpec spec{caption, {Tr::tr("Time in one inferred block"), Unit::Seconds}};
    const ModelBlock block = run.trace()->block.value_or(ModelBlock());
    using enum KernelCategory;
    const std::array categories = {Attention, Matmul, Matmul, Normalization, Communication};
    for (size_t part = 0; part < categories.size(); ++part)
        spec.series +=
            {blockPartKey(BlockPart(part)), ChartSeries::Bars, kernelColor(categories[part])};
    for (const ModelBlock::Kernel &kernel :
         std::span(block.kernels).first(std::min<size_t>(block.kernels.size(), mostCategories))) {
        const QString label = formatTime(kernel.timeS / block.copies);
        spec.series[qsizetype(kernel.part)].points +=
            {.x = kernel.timeS / block.copies,
             .y = double(spec.y.categories.size()),
             .toolTip = shortKernelName(kernel.name) + '\n' + label,
             .label = label,
             .layers = {run.id, {}, kernel.example}};
        spec.y.categories += shortKernelName(kernel.name);
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace

ChartSpec servingChart(ServingChart chart, const Serving &serving, const RunView &run,
                       const Caption &caption)
{
    if (serving.phases.empty())
        return {caption};
    if (chart == ServingChart::Costs && !serving.costs.empty())
        return costsChart(serving, run, caption);
    return chart == ServingChart::Block
               ? blockChart(run, caption)
               : stepsAgainstLoad(serving, run, caption, chart == ServingChart::Cache);
}

} // namespace Layerscope
