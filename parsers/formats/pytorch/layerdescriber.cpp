#include "layerdescriber.h"

#include "batchinference.h"
#include "operatorrules.h"
#include "sharedweights.h"

namespace Layerscope::PyTorch {
namespace {

Shape activationAt(const CallWork::Source &source)
{
    return activationOf(source.name, Arguments(source.arguments));
}

Shape activationOfCompiledRegion(const std::vector<CallWork::Source> &sources)
{
    const auto first = std::ranges::find(sources, "CompiledFunction", &CallWork::Source::name);
    return first == sources.end() ? Shape() : activationAt(*first);
}

} // namespace

LayerDescriber::LayerDescriber(std::vector<CallWork::Source> sources, ProfileBuilder &builder,
                               bool isOnGpu)
    : m_compiledActivation(activationOfCompiledRegion(sources))
    , m_work(std::move(sources), builder, isOnGpu)
    , m_builder(builder)
{}

void LayerDescriber::describe(const LayerCall &call, Layer &layer)
{
    static const QStringList copies = {"aten::to", "aten::copy_", "aten::contiguous", "aten::clone",
                                       "aten::_to_copy"};
    const CallWork::Source *source =
        call.isKernel ? nullptr : &m_work.sourceOf(call.events.front());
    if (call.position >= 0) {
        m_calls.resize(call.position + 1);
        m_calls.back() = {source, call.module, call.moduleCall, call.changesShapes};
    }
    if (!source)
        return;
    const QList<Workload> parts = m_work.partsOf(call.events);
    if (!call.changesShapes)
        layer.inputs = m_work.factsOf(call.events.front().label).inputs;
    if (!call.changesShapes && !call.isOptimizer)
        layer.workload =
            parts.isEmpty()
                ? m_work.localWorkloadOf(call.events)
                : m_builder.intern(Workloads::composite(layer.type.section("::", -1), parts));

    // An operator that computes and then communicates is no collective.
    if (layer.role == Role::Collective || (parts.isEmpty() && m_work.communicates(call.events)))
        layer.role = Role::Collective;
    else if (source->name.startsWith(u"triton_"))
        layer.role = Role::Generated;
    else if (copies.contains(source->name))
        layer.role = Role::Conversion;
}

bool LayerDescriber::computeTheSame(quint32 label, quint32 otherLabel)
{
    return m_work.factsOf(label).workload == m_work.factsOf(otherLabel).workload;
}

void LayerDescriber::describe(Run &run) const
{
    markSharedWeights(run);
    if (run.conditions[Condition::Pass].isEmpty())
        run.conditions.set(Condition::Pass, inferencePass, Origin::Inferred);
    run.conditions.set(Condition::Runtime, "PyTorch");
    if (!run.conditions.batch())
        run.conditions.setBatch(inferBatch(run.layers, firstActivation(run)), Origin::Inferred);
}

// A module's later calls use the weights of its first. Without modules, there is no telling a
// second layer from a second call.
void LayerDescriber::markSharedWeights(Run &run) const
{
    markRepeatedWeights(run);
    QHash<QString, quint32> firstCalls;
    for (size_t index = 0; index < m_calls.size(); ++index) {
        Layer &layer = run.layers[index];
        const FirstCall &call = m_calls[index];
        if (call.module.isEmpty() || !layer.workload || layer.phase == Phase::Backward
            || weightSizes(layer.workload->geometry).isEmpty())
            continue;
        layer.mayShareWeights = false;
        if (*firstCalls.insert(call.module, firstCalls.value(call.module, call.moduleCall))
            != call.moduleCall)
            layer.parameters = 0;
    }
}

Shape LayerDescriber::firstActivation(const Run &run) const
{
    // A convolution's leading size is surely the batch; the others' only probably.
    for (const char *prefix : {"aten::conv", "aten::"}) {
        QSet<const CallWork::Source *> tried = {nullptr};
        for (size_t index = 0; index < m_calls.size(); ++index) {
            const FirstCall &call = m_calls[index];
            if (tried.contains(call.source) || run.layers[index].phase == Phase::Backward
                || !call.source->name.startsWith(prefix))
                continue;
            tried.insert(call.source);
            if (const Shape shape = activationAt(*call.source); shape.size() >= 2)
                return call.changesShapes ? Shape() : shape;
        }
    }
    return m_compiledActivation;
}

} // namespace Layerscope::PyTorch
