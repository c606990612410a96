#include "callwork.h"

#include "operatorkinds.h"
#include "operatorrules.h"

#include <ranges>

namespace Layerscope::PyTorch {
namespace {

// The first event, with those inside it.
Events firstCallOf(Events events)
{
    return {events.begin(),
            std::ranges::find_if(events.subspan(1), [&](const TimelineEvent &event) {
                return event.startsAfter(events.front().endNs());
            })};
}

} // namespace

CallWork::CallWork(std::vector<Source> sources, ProfileBuilder &builder, bool isOnGpu)
    : m_sources(std::move(sources))
    , m_facts(m_sources.size())
    , m_builder(builder)
    , m_isOnGpu(isOnGpu)
{}

const CallWork::Facts &CallWork::factsOf(quint32 label)
{
    std::optional<Facts> &facts = m_facts[label];
    if (!facts) {
        const Arguments arguments(m_sources[label].arguments);
        facts = {arguments.tensors(),
                 m_builder.intern(workloadOf(m_sources[label].name, arguments))};
    }
    return *facts;
}

// A tensor subclass such as DTensor records its global shapes, and calls the operator again on the
// local ones.
bool CallWork::isRedispatched(Events call)
{
    const TimelineEvent *outer = &call.front();
    for (const TimelineEvent &inner : call.subspan(1)) {
        const QString &name = sourceOf(inner).name;
        if (name == u"PythonSubclass")
            return true;
        const Workload *own = workloadAt(inner);
        if (!own)
            continue;
        if (name == sourceOf(*outer).name && !inner.startsAfter(outer->endNs())) {
            const Workload *global = workloadAt(*outer);
            if (global
                && (own->batch != global->batch || own->geometry.output != global->geometry.output
                    || own->geometry.input != global->geometry.input))
                return true;
        }
        outer = &inner;
    }
    return false;
}

std::shared_ptr<const Workload> CallWork::localWorkloadOf(Events call)
{
    std::shared_ptr<const Workload> recorded = factsOf(call.front().label).workload;
    if (!recorded || !isRedispatched(call))
        return recorded;
    for (const TimelineEvent &event : call.subspan(1) | std::views::reverse) {
        if (const auto &local = factsOf(event.label).workload;
            local && local->geometry.op == recorded->geometry.op)
            return local;
    }
    return nullptr;
}

QList<Workload> CallWork::partsOf(Events call)
{
    QList<Workload> parts;
    collect(call, 0, parts);
    return parts;
}

bool CallWork::communicates(Events call) const
{
    return std::ranges::any_of(
        call, [this](const TimelineEvent &event) { return sourceOf(event).isCollective; });
}

void CallWork::collect(Events call, int depth, QList<Workload> &parts)
{
    constexpr int deepest = 64;
    const Source &source = sourceOf(call.front());
    Events inside = call.subspan(1);
    if (const Workload *own = workloadAt(call.front()); own && source.isOperator) {
        if (!isMatrixWork(own->geometry.op))
            return;
        if (!isRedispatched(call)) {
            parts += refined(*own, inside);
            return;
        }
    }
    if (source.name == u"PythonSubclass" && m_isOnGpu)
        inside = withoutDryRuns(inside);
    if (source.isCollective || (source.isOperator && isKnownToBeCheap(source.name)))
        return;

    const qsizetype earlierParts = parts.size();
    bool launchesKernels = false;
    qint64 innerNs = 0;
    while (!inside.empty() && depth < deepest) {
        const Events child = firstCallOf(inside);
        launchesKernels = launchesKernels || sourceOf(child.front()).startsKernels;
        if (!sourceOf(child.front()).isApiCall) {
            collect(child, depth + 1, parts);
            innerNs += child.front().durationNs;
        }
        inside = inside.subspan(child.size());
    }

    // On the host, an operator may do anything in the time that is its own.
    const bool isMadeOfItsParts =
        parts.size() > earlierParts
        && (source.name.startsWith(u"aten::") || 2 * innerNs >= call.front().durationNs);
    if (!inside.empty() || (m_isOnGpu ? launchesKernels : source.isOperator && !isMadeOfItsParts))
        parts += Workloads::opaque(source.name);
}

// Before its first call with some shapes, DTensor tries the operator on tensors without data.
Events CallWork::withoutDryRuns(Events inside) const
{
    const auto startsKernels = [this](const TimelineEvent &event) {
        return sourceOf(event).startsKernels;
    };
    while (!inside.empty()) {
        const Events first = firstCallOf(inside);
        if (first.size() == inside.size() || std::ranges::any_of(first, startsKernels))
            break;
        inside = inside.subspan(first.size());
    }
    return inside;
}

// Only the inner operators have the data type that autocast chose, and the padding that "same"
// means.
Workload CallWork::refined(Workload workload, Events inside)
{
    // Each convolution or matrix product goes through one of these.
    static const QStringList productNames = {"aten::convolution", "aten::addmm", "aten::mm",
                                             "aten::bmm", "aten::baddbmm"};
    const Workload *product = nullptr;
    int products = 0;
    for (const TimelineEvent &event : inside) {
        const Workload *inner = workloadAt(event);
        if (!inner || !isMatrixWork(inner->geometry.op))
            continue;
        if (productNames.contains(sourceOf(event).name)) {
            product = inner;
            ++products;
        }
        if (inner->geometry.op == workload.geometry.op)
            workload.dataType = inner->dataType;
    }
    const bool isOneProduct = workload.geometry.op != Operator::Attention
                              && workload.geometry.op != Operator::Composite
                              && workload.geometry.groups <= 1;
    return products == 1 && (isOneProduct || workload.geometry.hasWindow()) ? *product : workload;
}

} // namespace Layerscope::PyTorch
