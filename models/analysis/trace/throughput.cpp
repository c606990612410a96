#include "throughput.h"

#include "figures.h"
#include "operatorkinds.h"
#include "roofline.h"
#include "timelinesummary.h"

#include <QSet>

namespace Layerscope {
namespace {

// A language model looks its tokens up, and perhaps their positions, which the batch shares.
std::optional<double> tokensOf(const RunView &run)
{
    std::optional<double> tokens;
    for (const Layer &layer : run.layers()) {
        const Tensor ids = layer.inputs.value(1);
        if (layer.type == u"aten::embedding" && layer.phase != Phase::Backward && ids.shape
            && ids.shape->size() == 2)
            tokens = std::max(tokens, std::optional<double>(ids.elements()));
    }
    return tokens;
}

// The time of the forward pass's matrix kernels in layers of unknown cost, and in all layers.
std::pair<double, double> unknownMatrixTime(const RunView &run)
{
    double unknownS = 0;
    double allS = 0;
    for (const KernelTotal &kernel : run.kernels()) {
        if (!mayMultiplyMatrices(kernel.label.category))
            continue;
        for (const int index : kernel.layers) {
            const Layer &layer = run.layers()[index];
            const double partS = layer.phase == Phase::Backward
                                     ? 0
                                     : kernel.perIterationS / double(kernel.layers.size());
            allS += partS;
            unknownS += lacksFlops(run, layer) ? partS : 0;
        }
    }
    return {unknownS, allS};
}

void addFlops(StepWork &work, const RunView &run)
{
    double forward = 0;
    double backward = 0; // As recorded, with any recomputation.
    bool isBackwardKnown = true;
    double first = 0;
    QMap<Peak, double> byPeak;
    for (const Layer &layer : run.layers()) {
        const bool isMatrix = layer.workload && isMatrixWork(layer.workload->geometry.op);
        const Figures figures = figuresOf(run, layer);
        work.lacksFlops = work.lacksFlops || figures.lacksFlops;
        if (layer.phase == Phase::Backward) {
            backward += isMatrix ? figures.ratedFlops : 0;
            isBackwardKnown = isBackwardKnown
                              && (isMatrix || !mayBeCostly(layer) || !layer.type.contains(u"conv"));
        } else if (const double flops = figures.matrixFlops.value_or(0);
                   flops > 0 && !layer.module.startsWith(u"optimizer")) {
            first = forward == 0 ? flops : first;
            forward += flops;
            if (const auto peak = computeRoofOf(run, layer))
                byPeak[*peak] += flops;
        }
    }
    if (forward == 0)
        return;
    // The input needs no gradient. Frozen weights need none either, which only the rows show.
    double counted = 2 * forward - (work.tokens ? 0 : first);
    if (isBackwardKnown && backward > 0.4 * counted)
        counted = std::min(counted, backward);
    work.matrixFlops = forward + (run.conditions[Condition::Pass] == trainingPass ? counted : 0);
    if (!byPeak.isEmpty())
        work.peak = byPeak.key(std::ranges::max(byPeak.values()));

    // On a GPU, the kernels show whether an operator of unknown cost matters.
    if (const auto [unknownS, allS] = unknownMatrixTime(run); allS > 0) {
        work.lacksFlops = unknownS > 0.02 * allS;
        if (unknownS > allS / 2)
            work.matrixFlops.reset();
    }
}

} // namespace

StepWork itemsOfStep(const RunView &run)
{
    if (run.run->tokens)
        return {.tokens = run.run->tokens};
    if (const auto batch = run.conditions.batch(); batch && run.run->batchesInFlight > 1)
        return {run.run->batchesInFlight * double(*batch)};
    if (!run.trace() || run.trace()->engine.isEmpty())
        return {run.conditions.batch(), tokensOf(run)};
    // A request is no sample, and a draft may be rejected.
    const std::vector<Step> steps = run.trace()->countedSteps();
    const bool isSpeculative = std::ranges::any_of(steps, &StepLoad::isSpeculative, &Step::load);
    return {.tokens = isSpeculative ? std::nullopt : meanLoadOf(steps, &StepLoad::tokens)};
}

StepWork stepWorkOf(const RunView &run)
{
    StepWork work = itemsOfStep(run);
    if (!run.run->isBackwardOnly)
        addFlops(work, run);
    return work;
}

std::optional<double> perSecond(std::optional<double> amount, std::optional<double> stepTimeS)
{
    return amount && stepTimeS > 0 ? std::optional(*amount / *stepTimeS) : std::nullopt;
}

std::optional<double> overlappedShare(const RunViews &job)
{
    double overlappedS = 0;
    double allS = 0;
    for (const RunView &run : job) {
        QSet<QString> counted;
        for (const Step &step : run.trace()->countedSteps())
            counted += step.name;
        for (const Collective &collective : run.trace()->collectives) {
            if (collective.overlappedS
                && (counted.isEmpty() || counted.contains(collective.step))) {
                overlappedS += *collective.overlappedS;
                allS += collective.span.seconds();
            }
        }
    }
    return allS > 0 ? std::optional(overlappedS / allS) : std::nullopt;
}

} // namespace Layerscope
