#include "figures.h"

#include "cost.h"
#include "operatorkinds.h"
#include "quantity.h"
#include "roofline.h"

#include <cmath>

namespace Layerscope {
namespace {

void addActivations(Figures &figures, const Layer &layer, const Cost &cost)
{
    if (layer.statedOutputBytes) {
        figures.activationBytes = layer.statedOutputBytes;
        return;
    }
    for (const Tensor &tensor : layer.outputs) {
        const auto elements = tensor.elements();
        const auto width = bytesPerElement(tensor.dataType);
        if (elements && width)
            addKnown(figures.activationBytes, std::optional(*elements * *width));
    }
    if (!figures.activationBytes)
        figures.activationBytes = cost.outputBytes;
}

Cost costOfLayer(const RunView &run, const Layer &layer)
{
    const Workload *workload = layer.workload.get();
    return workload ? costOf(workload->geometry, workload->batch, run.dataTypesOf(*workload))
                    : Cost();
}

// FLOPs are forward, so the unknown cost of an optimizer or a backward pass leaves them whole.
bool countsTowardFlops(const RunView &run, const Layer &layer)
{
    return (layer.phase != Phase::Backward || run.run->isBackwardOnly)
           && !layer.module.startsWith(u"optimizer/Optimizer.");
}

bool lacksFlops(const RunView &run, const Layer &layer, const Cost &cost)
{
    return (cost.isPartial || (!cost.flops && !layer.statedFlops && mayBeCostly(layer)))
           && countsTowardFlops(run, layer);
}

void addMeasuredCost(Figures &figures, const RunView &run, const Layer &layer)
{
    figures.measuredFlops = layer.measured->flops;
    figures.measuredBytes = layer.measured->bytes;
    // A collective waits for the network, which has no roof here.
    if (figures.measuredFlops > 0 && layer.timeS > 0 && layer.role != Role::Collective) {
        figures.ratedFlops = *figures.measuredFlops;
        figures.ratedTimeS = *layer.timeS;
        figures.ratedBytes = figures.measuredBytes.value_or(0);
        placeUnderRoof(figures, run, layer);
    }
}

} // namespace

std::optional<double> Figures::flopsPerSecond() const
{
    return ratedTimeS > 0 && ratedFlops > 0 ? std::optional(ratedFlops / ratedTimeS) : std::nullopt;
}

std::optional<double> Figures::partlyRatedShare() const
{
    constexpr double nearlyAll = 0.95;
    return ratedTimeS > 0 && ratedTimeS < nearlyAll * timeS.value_or(0)
               ? std::optional(ratedTimeS / *timeS)
               : std::nullopt;
}

std::optional<double> Figures::intensity() const
{
    return ratedBytes > 0 ? std::optional(ratedFlops / ratedBytes) : std::nullopt;
}

std::optional<double> Figures::shareOfRoof() const
{
    return roofedTimeS > 0 ? std::optional(leastTimeS / roofedTimeS) : std::nullopt;
}

QString Figures::bound() const
{
    if (roofedTimeS == 0)
        return {};
    return 2 * memoryBoundS > roofedTimeS ? "memory" : "compute";
}

Figures &Figures::operator+=(const Figures &other)
{
    layers += other.layers;
    const auto addEachKnown = [&](auto... members) {
        (addKnown(this->*members, other.*members), ...);
    };
    const auto addEach = [&](auto... members) { ((this->*members += other.*members), ...); };
    addEachKnown(&Figures::timeS, &Figures::calls, &Figures::parameters, &Figures::flops,
                 &Figures::matrixFlops, &Figures::leastBytes, &Figures::activationBytes,
                 &Figures::allocatedBytes, &Figures::keptBytes, &Figures::measuredFlops,
                 &Figures::measuredBytes, &Figures::savingS);
    addEach(&Figures::ratedFlops, &Figures::ratedTimeS, &Figures::ratedBytes, &Figures::roofedTimeS,
            &Figures::leastTimeS, &Figures::memoryBoundS, &Figures::forwardS, &Figures::backwardS);
    hasDerivedParameters = hasDerivedParameters || other.hasDerivedParameters;
    mayShareWeights = mayShareWeights || other.mayShareWeights;
    lacksFlops = lacksFlops || other.lacksFlops;
    lacksParameters = lacksParameters || other.lacksParameters;
    return *this;
}

double noiseOfDifference(double spreadS, double otherSpreadS)
{
    return 2 * std::hypot(spreadS, otherSpreadS);
}

double passFactor(const RunView &run, const Layer &layer)
{
    if (layer.phase == Phase::Backward) {
        // Attention computes its scores again, and then four products for the forward two. But a
        // checkpoint runs the forward operator in the backward pass.
        if (layer.workload && layer.workload->geometry.op == Operator::Attention)
            return layer.type.contains(u"backward", Qt::CaseInsensitive)
                           || layer.type.contains(u"bwd", Qt::CaseInsensitive)
                       ? 2.5
                       : 1;
        // One such operator computes both gradients; other backward rows are plain products.
        return layer.type.contains(u"convolution_backward") ? 2 : 1;
    }
    return layer.phase == Phase::Whole && run.conditions[Condition::Pass] == trainingPass ? 3 : 1;
}

Figures figuresOf(const RunView &run, const Layer &layer)
{
    const Cost cost = costOfLayer(run, layer);
    const double calls = layer.calls.value_or(1);
    Figures figures{.layers = 1,
                    .timeS = layer.timeS,
                    .calls = layer.calls,
                    .allocatedBytes = layer.allocatedBytes,
                    .keptBytes = layer.keptBytes,
                    .forwardS = layer.phase == Phase::Forward ? layer.timeS.value_or(0) : 0,
                    .backwardS = layer.phase == Phase::Backward ? layer.timeS.value_or(0) : 0,
                    .lacksFlops = lacksFlops(run, layer, cost)};
    if (cost.leastBytes)
        figures.leastBytes = *cost.leastBytes * calls;

    const double flops = cost.flops ? *cost.flops * calls : layer.statedFlops.value_or(0);
    const double passes = passFactor(run, layer);
    if (flops > 0 && layer.timeS > 0 && !cost.isPartial && layer.phase != Phase::Mixed) {
        figures.ratedFlops = flops * passes;
        figures.ratedTimeS = *layer.timeS;
        figures.ratedBytes = figures.leastBytes.value_or(0) * passes;
        if (run.peaks)
            placeUnderRoof(figures, run, layer);
    } else if (layer.measured) {
        addMeasuredCost(figures, run, layer);
    }

    // A backward row repeats the workload of a forward one, which already counts it.
    const bool isBackward = layer.phase == Phase::Backward;
    if ((cost.flops || layer.statedFlops) && (!isBackward || run.run->isBackwardOnly)) {
        const double counted = isBackward ? flops * passes : flops;
        figures.flops = counted;
        if (layer.workload && isMatrixWork(layer.workload->geometry.op))
            figures.matrixFlops = counted;
    }
    if (isBackward)
        return figures;
    addActivations(figures, layer, cost);
    if (layer.parameters || cost.weights)
        figures.parameters = layer.parameters ? double(*layer.parameters) : *cost.weights;
    figures.lacksParameters = figures.lacksFlops && !figures.parameters;
    figures.mayShareWeights = layer.mayShareWeights;
    figures.hasDerivedParameters = !layer.parameters && cost.weights;
    return figures;
}

bool lacksFlops(const RunView &run, const Layer &layer)
{
    return lacksFlops(run, layer, costOfLayer(run, layer));
}

Figures totalOf(const RunView &run)
{
    if (run.isCatalog())
        return {.layers = int(run.layers().size())};
    Figures total;
    for (const Layer &layer : run.layers())
        total += figuresOf(run, layer);

    // The run's own list counts shared tensors once, and has those that no layer uses.
    std::optional<double> listed;
    for (const ParameterTensor &parameter : run.run->parameters)
        addKnown(listed, std::optional<double>(parameter.tensor.elements()));
    if (listed) {
        total.parameters = listed;
        total.hasDerivedParameters = total.mayShareWeights = false;
    }
    return total;
}

std::optional<double> totalTime(const RunView &run)
{
    if (run.isCatalog())
        return std::nullopt;
    std::optional<double> total;
    for (const Layer &layer : run.layers())
        addKnown(total, layer.timeS);
    return total;
}

} // namespace Layerscope
