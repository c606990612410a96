#include "figures.h"

#include "cost.h"
#include "operatorkinds.h"
#include "quantity.h"
#include "roofline.h"
#include "slices.h"

#include <QHashFunctions>

#include <cmath>

namespace Layerscope {
namespace {

std::optional<double> outputBytes(const Layer &layer)
{
    std::optional<double> bytes;
    for (const Tensor &tensor : layer.outputs) {
        const auto elements = tensor.elements();
        const auto width = bytesPerElement(tensor.dataType);
        if (elements && width)
            addKnown(bytes, std::optional(*elements * *width));
    }
    return bytes;
}

// Many layers share few workloads. An entry owns its workload, so that no other takes its address.
const Cost &cachedCost(const RunView &run, const std::shared_ptr<const Workload> &workload)
{
    struct Entry
    {
        std::shared_ptr<const Workload> workload;
        QString precision;
        Cost cost;
    };
    thread_local std::vector<Entry> entries(1024);
    Entry &entry = entries[::qHash(workload.get()) % entries.size()];
    static const QString notSet;
    const bool isSet = run.conditions.origin(Condition::Precision) == Origin::User;
    const QString &precision = isSet ? run.conditions[Condition::Precision] : notSet;
    if (entry.workload != workload || entry.precision != precision)
        entry = {workload, precision,
                 costOf(workload->geometry, workload->batch, run.dataTypesOf(*workload))};
    return entry.cost;
}

// FLOPs are forward, so the unknown cost of an optimizer or a backward pass leaves them whole.
bool countsTowardFlops(const RunView &run, const Layer &layer)
{
    return (layer.phase != Phase::Backward || run.run->isBackwardOnly)
           && !layer.module.startsWith(u"optimizer/Optimizer.");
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
    for (const auto member :
         {&Figures::timeS, &Figures::calls, &Figures::parameters, &Figures::flops,
          &Figures::matrixFlops, &Figures::leastBytes, &Figures::activationBytes,
          &Figures::allocatedBytes, &Figures::keptBytes, &Figures::measuredFlops,
          &Figures::measuredBytes, &Figures::savingS})
        addKnown(this->*member, other.*member);
    hasDerivedParameters = hasDerivedParameters || other.hasDerivedParameters;
    mayShareWeights = mayShareWeights || other.mayShareWeights;
    lacksFlops = lacksFlops || other.lacksFlops;
    for (const auto member :
         {&Figures::ratedFlops, &Figures::ratedTimeS, &Figures::ratedBytes, &Figures::roofedTimeS,
          &Figures::leastTimeS, &Figures::memoryBoundS, &Figures::forwardS, &Figures::backwardS})
        this->*member += other.*member;
    return *this;
}

double noiseOfDifference(double spreadS, double otherSpreadS)
{
    return 2 * std::hypot(spreadS, otherSpreadS);
}

double passFactor(const RunView &run, const Layer &layer)
{
    if (layer.phase == Phase::Backward) {
        // Attention computes its scores again, and then four products for the forward two.
        if (layer.workload && layer.workload->geometry.op == Operator::Attention)
            return 2.5;
        // One such operator computes both gradients; other backward rows are plain products.
        return layer.type.contains(u"convolution_backward") ? 2 : 1;
    }
    return layer.phase == Phase::Whole && run.conditions[Condition::Pass] == trainingPass ? 3 : 1;
}

Figures figuresOf(const RunView &run, const Layer &layer)
{
    const Workload *workload = layer.workload.get();
    const Cost cost = workload ? cachedCost(run, layer.workload) : Cost();
    const auto perIteration = [&](std::optional<double> perCall) {
        return perCall ? std::optional(*perCall * layer.calls.value_or(1)) : std::nullopt;
    };

    Figures figures{.layers = 1,
                    .timeS = layer.timeS,
                    .calls = layer.calls,
                    .flops = cost.flops ? perIteration(cost.flops) : layer.statedFlops,
                    .leastBytes = perIteration(cost.leastBytes),
                    .activationBytes =
                        layer.statedOutputBytes ? layer.statedOutputBytes : outputBytes(layer),
                    .allocatedBytes = layer.allocatedBytes,
                    .keptBytes = layer.keptBytes,
                    .forwardS = layer.phase == Phase::Forward ? layer.timeS.value_or(0) : 0,
                    .backwardS = layer.phase == Phase::Backward ? layer.timeS.value_or(0) : 0};
    if (!figures.activationBytes)
        figures.activationBytes = cost.outputBytes;
    if (figures.flops > 0 && layer.timeS > 0 && !cost.isPartial && layer.phase != Phase::Mixed) {
        figures.ratedFlops = *figures.flops * passFactor(run, layer);
        figures.ratedTimeS = *layer.timeS;
        figures.ratedBytes = figures.leastBytes.value_or(0) * passFactor(run, layer);
        placeUnderRoof(figures, run, layer);
    } else if (layer.measured) {
        addMeasuredCost(figures, run, layer);
    }
    // A backward row repeats the workload of a forward one, which already counts it.
    if (layer.phase == Phase::Backward) {
        figures.activationBytes.reset();
        if (!run.run->isBackwardOnly)
            figures.flops.reset();
        else if (figures.flops)
            *figures.flops *= passFactor(run, layer);
    }
    figures.lacksFlops =
        countsTowardFlops(run, layer) && (cost.isPartial || (!figures.flops && mayBeCostly(layer)));
    if (workload && isMatrixWork(workload->geometry.op))
        figures.matrixFlops = figures.flops;
    if (layer.phase == Phase::Backward)
        return figures;
    figures.parameters = layer.parameters ? std::optional<double>(*layer.parameters) : cost.weights;
    figures.mayShareWeights = layer.mayShareWeights;
    figures.hasDerivedParameters = !layer.parameters && cost.weights;
    return figures;
}

Figures totalOf(const RunView &run)
{
    if (run.isCatalog())
        return {.layers = int(run.layers().size())};
    Figures total;
    std::vector<Figures> parts(run.layers().size() / usualSliceSize + 1);
    forSlices(std::ssize(run.layers()), [&](qsizetype begin, qsizetype end) {
        Figures part;
        for (qsizetype layer = begin; layer < end; ++layer)
            part += figuresOf(run, run.layers()[layer]);
        parts[begin / usualSliceSize] = part;
    });
    for (const Figures &part : parts)
        total += part;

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
