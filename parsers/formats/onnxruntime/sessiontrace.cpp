#include "sessiontrace.h"

#include "tr.h"

namespace Layerscope::OnnxRuntime {
namespace {

// Some versions time kernels on another clock. None can start before its node or end after its
// call, so where they seem to, they are moved to start as early as their nodes allow.
qint64 kernelShiftNs(const ModelRun &call)
{
    std::optional<qint64> leastNs;
    bool endsLate = false;
    for (const Execution *node : call.nodes) {
        for (const Trace::Event *kernel : node->kernels) {
            leastNs = std::max(leastNs, std::optional(node->event->startNs - kernel->startNs));
            endsLate = endsLate || (call.event && kernel->startNs > call.event->endNs());
        }
    }
    return leastNs > 0 || endsLate ? *leastNs : 0;
}

} // namespace

SessionTrace traceOf(const Trace::Recording &recording, const std::vector<Node> &nodes,
                     const std::vector<const ModelRun *> &calls)
{
    SessionTrace session;
    TraceBuilder &trace = session.trace;
    QHash<int, LaneId> threads;
    const auto threadOf = [&](const Trace::Event &event) {
        const int lane = recording.signatureOf(event).lane;
        return threads.contains(lane) ? threads[lane]
                                      : threads[lane] = trace.addThread(recording.laneNames[lane]);
    };
    QHash<std::pair<quint32, int>, quint32> labels; // By signature, and what else tells them apart.
    const auto labelOf = [&](const Trace::Event &event, int variant, const auto &make) {
        const std::pair key(event.signature, variant);
        if (!labels.contains(key)) {
            EventLabel label = make(recording.signatureOf(event).name, nodes[key.first]);
            label.arguments = recording.signatureOf(event).arguments;
            labels[key] = trace.addLabel(std::move(label));
            session.signatures.push_back(event.signature);
        }
        return labels[key];
    };

    quint32 executions = 0;
    for (const ModelRun *call : calls) {
        const bool isWarmUp = calls.size() > 1 && call == calls.front();
        const auto labelOfCall = [&](const QString &name, const Node &) {
            return EventLabel{.name = name,
                              .step =
                                  isWarmUp ? StepMarking::WarmUpCall : StepMarking::BlockingCall};
        };
        if (call->event)
            trace.add(threadOf(*call->event), labelOf(*call->event, isWarmUp, labelOfCall),
                      call->event->span(), {.line = call->event->line});
        const qint64 shiftNs = kernelShiftNs(*call);
        session.hasMovedKernels = session.hasMovedKernels || shiftNs != 0;
        int position = 0;
        for (const Execution *execution : call->nodes) {
            const Trace::Event &event = *execution->event;
            // Only its place in the call tells a node without a name from the others.
            const int place = recording.signatureOf(event).name == nodeSuffix ? ++position : 0;
            const auto labelOfNode = [&](const QString &name, const Node &node) {
                EventLabel label = labelOfOperator(name.chopped(nodeSuffix.size()));
                label.layerKey = name + '\n' + (place > 0 ? QString::number(place) : node.index);
                return label;
            };
            trace.add(threadOf(event), labelOf(event, place, labelOfNode), event.span(),
                      {.operatorId = ++executions, .line = event.line});
            const auto labelOfWork = [](const QString &name, const Node &node) {
                return name.startsWith(u"mem", Qt::CaseInsensitive)
                           ? labelOfCopy(name, node.type)
                           : labelOfKernel(name, node.type);
            };
            for (const Trace::Event *kernel : execution->kernels)
                trace.add(trace.stream("0", {}, Tr::tr("GPU kernels")),
                          labelOf(*kernel, 0, labelOfWork),
                          {kernel->startNs + shiftNs, kernel->endNs() + shiftNs},
                          {.operatorId = executions, .line = kernel->line});
        }
    }
    return session;
}

} // namespace Layerscope::OnnxRuntime
