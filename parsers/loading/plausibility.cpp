#include "plausibility.h"

#include "loadoptions.h"
#include "profilebuilder.h"
#include "quantity.h"
#include "tr.h"
#include "workloadtext.h"

#include <cmath>

namespace Layerscope {
namespace {

constexpr double mostElements = 1e15;
constexpr double mostFlops = 1e24;
// Less is what a subtraction left over, and would make a rate infinite.
constexpr double shortestS = 1e-15;

// Of the sizes that are known.
double productOf(const Shape &shape)
{
    double product = 1;
    for (const qint64 size : shape)
        product *= double(std::max<qint64>(size, 1));
    return product;
}

bool isPlausible(const Workload &workload)
{
    const Geometry &geometry = workload.geometry;
    const double batch = double(workload.batch.value_or(1));
    const auto isSoundPart = [](const WorkloadPart &part) {
        return part.calls >= 0 && part.calls <= mostElements && isPlausible(part.workload);
    };
    return std::ranges::all_of(geometry.parts, isSoundPart) && batch >= 0 && geometry.groups >= 1
           && geometry.operands >= 0
           && std::ranges::all_of(std::array{std::max(batch, 1.0) * productOf(geometry.input),
                                             std::max(batch, 1.0) * productOf(geometry.output),
                                             productOf(geometry.window.kernel),
                                             double(geometry.operands)},
                                  [](double size) { return size <= mostElements; });
}

bool isPlausible(const Tensor &tensor)
{
    return !tensor.shape || productOf(*tensor.shape) <= mostElements;
}

class Checker
{
public:
    explicit Checker(Input &input)
        : m_input(input)
    {}

    void check(Run &run)
    {
        for (Layer &layer : run.layers)
            check(layer);
        for (Run &phase : run.otherPhases)
            check(phase);
        m_place = {};
        checkTime(run.statedTimeS);
        checkTime(run.stepTimeS);
        checkSize(run.peakBytes, mostElements);
        checkSize(run.tokens, mostElements);
        run.batchesInFlight = std::clamp(run.batchesInFlight, 1.0, mostElements);
        run.percentilesS.removeIf([](QMap<double, double>::iterator entry) {
            return entry.value() < shortestS || !isPlausibleTime(entry.value());
        });
        if (!isPlausibleTime(run.statedRoundingS))
            run.statedRoundingS = 0;
        for (ParameterTensor &parameter : run.parameters)
            check(parameter.tensor);
    }

    void checkTime(std::optional<double> &seconds)
    {
        if (seconds && std::abs(*seconds) < shortestS) {
            seconds = 0;
        } else if (seconds && !isPlausibleTime(*seconds)) {
            seconds.reset();
            m_input.reportLoss(Tr::tr("a time is impossible, and was left blank"), m_place);
        }
    }

private:
    void check(Layer &layer)
    {
        m_place = layer.place;
        checkTime(layer.timeS);
        checkTime(layer.statedInclusiveS);
        checkTime(layer.spreadS);
        checkSize(layer.parameters, mostElements);
        checkSize(layer.samples, mostElements);
        checkSize(layer.calls, mostElements);
        checkSize(layer.statedOutputBytes, mostElements);
        checkSize(layer.allocatedBytes, mostElements);
        if (layer.keptBytes && std::abs(*layer.keptBytes) > mostElements)
            layer.keptBytes.reset();
        checkSize(layer.statedFlops, mostFlops);
        if (layer.measured) {
            MeasuredCost cost = *layer.measured;
            checkSize(cost.flops, mostFlops);
            checkSize(cost.bytes, mostFlops);
            // A fraction of either would make a ratio infinite.
            for (std::optional<double> *size : {&cost.flops, &cost.bytes})
                *size = *size > 0 && *size < 1e-6 ? 0 : *size;
            layer.measured = std::make_shared<const MeasuredCost>(cost);
        }
        if (layer.timeS && layer.calls && *layer.calls < 1 / mostElements)
            layer.calls.reset(); // Times are divided by it.
        if (layer.workload && !isPlausible(*layer.workload)) {
            // It still tells the rows of a catalog apart, but has no cost.
            layer.workload = std::make_shared<const Workload>(
                Workloads::opaque(spellGeometry(layer.workload->geometry)));
            reportSize();
        }
        for (QList<Tensor> *tensors : {&layer.inputs, &layer.outputs}) {
            // Changing a list makes a copy of it, if other layers share it.
            const auto isSound = [](const Tensor &tensor) { return isPlausible(tensor); };
            if (std::ranges::all_of(std::as_const(*tensors), isSound))
                continue;
            for (Tensor &tensor : *tensors)
                check(tensor);
        }
        checkDepth(layer.module);
    }

    void check(Tensor &tensor)
    {
        if (!isPlausible(tensor)) {
            tensor.shape.reset();
            reportSize();
        }
    }

    template<typename Number>
    void checkSize(std::optional<Number> &size, double most)
    {
        if (size && (std::isnan(double(*size)) || *size < 0 || double(*size) > most)) {
            size.reset();
            reportSize();
        }
    }

    void checkDepth(QString &module)
    {
        const qint64 deepest = m_input.limits().moduleDepth;
        if (module.size() < deepest || module.count(u'/') < deepest)
            return;
        module = module.section(u'/', 0, deepest - 1);
        m_input.warn(Tr::tr("modules are nested over %1 deep, which is the limit; the inner ones "
                            "were merged")
                         .arg(formatCount(deepest)),
                     m_place);
    }

    void reportSize()
    {
        m_input.reportLoss(Tr::tr("a size or count is impossible, and was left blank"), m_place);
    }

    Input &m_input;
    Place m_place;
};

} // namespace

void dropImplausibleFigures(Profile &profile, Input &input)
{
    Checker checker(input);
    for (Run &run : profile.runs)
        checker.check(run);
    checker.checkTime(profile.recorded.kernelTimeS);
}

} // namespace Layerscope
