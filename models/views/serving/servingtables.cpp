#include "servingtables.h"

#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

QStringList sourcesOf(const RunView &run)
{
    return run.run ? sourceFiles({run}) : QStringList();
}

QString describeParts(const ModelBlock &block, double allS)
{
    QMap<BlockPart, double> timesS;
    for (const ModelBlock::Kernel &kernel : block.kernels)
        timesS[kernel.part] += kernel.timeS;
    QList<BlockPart> parts = timesS.keys();
    std::ranges::stable_sort(parts, std::greater(), [&](BlockPart part) { return timesS[part]; });
    QStringList texts;
    for (const BlockPart part : std::as_const(parts))
        texts += formatShare(timesS[part] / allS) + ' ' + blockPartKey(part);
    return Tr::tr("An inferred block of %1 kernels repeats %2 times, and takes %3 in all: %4.")
        .arg(formatCount(std::ssize(block.kernels)), formatCount(block.copies), formatTime(allS),
             listed(texts));
}

} // namespace

std::shared_ptr<ColumnsModel> phasesTable(const Serving &serving, const RunView &run,
                                          const Caption &caption,
                                          const std::function<Record()> &furtherContent)
{
    const SharedRows rows(serving.phases);
    const auto fitted = [&](std::optional<Fit> ServingPhase::*fit, double Fit::*part) {
        return rows.cells([=](const ServingPhase &phase) {
            return phase.*fit ? Cell((*(phase.*fit)).*part).marked(Emphasis::Inferred) : Cell();
        });
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = caption,
        .key = "phases",
        .columns =
            {{"kind", Tr::tr("Phase"), Unit::None,
              Tr::tr("A mixed step prefills some requests and decodes others"),
              rows.cells([](const ServingPhase &phase) { return stepKindKey(phase.kind); })},
             {"steps", Tr::tr("Steps"), Unit::Count,
              Tr::tr("All that were recorded. The times leave out warm-up and open-ended ones"),
              rows.cells(&ServingPhase::recorded)},
             {"step_time_s", Tr::tr("Step"), Unit::Seconds, Tr::tr("The mean"),
              rows.cells(&ServingPhase::timeS)},
             {"median_s", Tr::tr("Median"), Unit::Seconds, Tr::tr("Of the step"),
              rows.cells(&ServingPhase::medianS)},
             {"p95_s", Tr::tr("95%"), Unit::Seconds, Tr::tr("The 95th percentile of the step"),
              rows.cells(&ServingPhase::tailS)},
             {"requests", Tr::tr("Requests"), Unit::Count, Tr::tr("In the mean step"),
              rows.cells(&ServingPhase::requests)},
             {"tokens", Tr::tr("Tokens"), Unit::Count, Tr::tr("That go into the mean step"),
              rows.cells(&ServingPhase::tokens)},
             {"tokens_per_s", Tr::tr("Tokens/s"), Unit::Number,
              Tr::tr("With speculation, rejected drafts count too"),
              rows.cells([](const ServingPhase &phase) {
                  return Cell(phase.tokensPerS()).marked(Emphasis::AtMost, phase.isSpeculative);
              })},
             {"fixed_s", Tr::tr("Fixed"), Unit::Seconds,
              Tr::tr("Of the least-squares line of the step against its tokens"),
              fitted(&ServingPhase::byTokens, &Fit::fixedS)},
             {"per_token_s", Tr::tr("Per token"), Unit::Seconds, Tr::tr("The slope of that line"),
              fitted(&ServingPhase::byTokens, &Fit::perSampleS)},
             {"per_cached_token_s", Tr::tr("Per cached token"), Unit::Seconds,
              Tr::tr("The slope against the cache’s length, which also grows with the requests"),
              fitted(&ServingPhase::byCache, &Fit::perSampleS)}},
        .rows = rows.size(),
        .layersOf =
            [rows, id = run.id](int row) {
                const auto lengthOf = [](const Step &step) { return step.span.lengthNs(); };
                return LayerSet{
                    id, {}, std::ranges::max_element(rows(row).steps, {}, lengthOf)->span};
            },
        .furtherContent = furtherContent});
}

std::shared_ptr<ColumnsModel> decodeCostsTable(const Serving &serving, const RunView &run)
{
    const SharedRows rows(serving.costs);
    const double stepS = serving.costs.empty() ? 0 : serving.phase(StepKind::Decode)->timeS;
    const auto peak = run.peaks ? (*run.peaks)[Peak::Bandwidth] : std::nullopt;
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("Where a decode step goes:"), .sources = sourcesOf(run)},
        .key = "decode_costs",
        .columns = {{"part", Tr::tr("Part"), Unit::None, Tr::tr("Kernels go by their category"),
                     rows.cells([](const DecodeCost &cost) {
                         return Cell(cost.key).shownAs(cost.title);
                     })},
                    {"time_s", Tr::tr("Time"), Unit::Seconds, Tr::tr("These add up to the step"),
                     rows.cells(&DecodeCost::timeS)},
                    {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the step"),
                     rows.cells([=](const DecodeCost &cost) { return cost.timeS / stepS; }),
                     Visibility::Shown, true},
                    {"bytes_per_s", Tr::tr("Bandwidth"), Unit::BytesPerSecond,
                     Tr::tr("The least bytes of the layers with known shapes, over their time"),
                     rows.cells(&DecodeCost::bytesPerS)},
                    {"bandwidth_share", Tr::tr("Of the peak"), Unit::Share,
                     Tr::tr("Of the GPU’s nominal bandwidth"),
                     rows.cells([=](const DecodeCost &cost) {
                         return cost.bytesPerS && peak ? Cell(*cost.bytesPerS / *peak) : Cell();
                     })}},
        .rows = rows.size()});
}

std::shared_ptr<ColumnsModel> blockTable(const RunView &run)
{
    using Kernel = ModelBlock::Kernel;
    const ModelBlock block =
        run.run && run.trace() ? run.trace()->block.value_or(ModelBlock()) : ModelBlock();
    const SharedRows rows(block.kernels);
    double allS = 0;
    for (const Kernel &kernel : block.kernels)
        allS += kernel.timeS;
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = allS > 0 ? describeParts(block, allS) : QString(),
                    .sources = sourcesOf(run)},
        .key = "block",
        .columns = {{"name", Tr::tr("Kernel"), Unit::None, Tr::tr("In the order in which they run"),
                     rows.cells([](const Kernel &kernel) {
                         return Cell(kernel.name).shownAs(shortKernelName(kernel.name));
                     })},
                    {"part", Tr::tr("Part"), Unit::None,
                     Tr::tr("Inferred from the kernels’ names and order"),
                     rows.cells([](const Kernel &kernel) {
                         return Cell(blockPartKey(kernel.part)).marked(Emphasis::Inferred);
                     })},
                    {"mean_time_s", Tr::tr("In one block"), Unit::Seconds,
                     Tr::tr("The mean of the copies"),
                     rows.cells([copies = block.copies](const Kernel &kernel) {
                         return kernel.timeS / copies;
                     })},
                    {"time_s", Tr::tr("In all"), Unit::Seconds,
                     Tr::tr("In the step at the middle of the recording"),
                     rows.cells(&Kernel::timeS)},
                    {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the block"),
                     rows.cells([=](const Kernel &kernel) { return kernel.timeS / allS; }),
                     Visibility::Shown, true}},
        .rows = allS > 0 ? rows.size() : 0,
        .layersOf = [rows, id = run.id](int row) { return LayerSet{id, {}, rows(row).example}; }});
}

} // namespace Layerscope
