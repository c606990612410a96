#include "sessiontimeline.h"

#include "timelinebuilder.h"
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

class SessionTimeline
{
public:
    explicit SessionTimeline(const Trace::Recording &recording)
        : m_recording(recording)
    {}

    void addCall(const ModelRun &call, const LayersOfNodes &layers, bool isWarmUp)
    {
        if (call.event) {
            const size_t lane = addOnHost(*call.event, EventKind::Range, -1, 0);
            builder.addStep({.name = Tr::tr("call %1").arg(++m_calls),
                             .span = {call.event->startNs, call.event->endNs()},
                             .lane = lane,
                             .isKnownWarmUp = isWarmUp,
                             .isBlockingCall = true});
        }
        const qint64 shiftNs = kernelShiftNs(call);
        hasMovedKernels = hasMovedKernels || shiftNs != 0;
        for (const Execution *node : call.nodes) {
            const int layer = layers.value(node, -1);
            addOnHost(*node->event, EventKind::Operator, layer, ++m_nodes);
            for (const Trace::Event *kernel : node->kernels)
                addKernel(*kernel, layer, shiftNs);
        }
    }

    TimelineBuilder builder;
    bool hasMovedKernels = false;

private:
    size_t addOnHost(const Trace::Event &event, EventKind kind, int layer, quint32 correlation)
    {
        const Trace::Signature &signature = m_recording.signatureOf(event);
        if (!m_threads.contains(signature.lane))
            m_threads[signature.lane] =
                builder.addLane(Lane::Kind::Thread, m_recording.laneNames[signature.lane]);
        if (!m_labels.contains(event.signature))
            m_labels[event.signature] =
                builder.addLabel({QString(signature.name).remove("_kernel_time"), kind});
        builder.add(m_threads[signature.lane],
                    Trace::onTimeline(event, m_labels[event.signature], layer), correlation);
        return m_threads[signature.lane];
    }

    void addKernel(const Trace::Event &kernel, int layer, qint64 shiftNs)
    {
        if (!m_stream)
            m_stream = builder.addLane(Lane::Kind::Stream, Tr::tr("GPU kernels"), "0");
        if (!m_labels.contains(kernel.signature)) {
            const Trace::Signature &signature = m_recording.signatureOf(kernel);
            const QString type =
                m_parser.parse(signature.arguments).value_or(Json())["op_name"].string();
            const bool isCopy = signature.name.startsWith(u"mem", Qt::CaseInsensitive);
            m_labels[kernel.signature] = builder.addLabel(
                {.name = signature.name,
                 .kind = isCopy ? EventKind::Copy : EventKind::Kernel,
                 .category = categoryOfKernel(categoryOfKernel(signature.name), type),
                 .launchedBy = type});
        }
        TimelineEvent event = Trace::onTimeline(kernel, m_labels[kernel.signature], layer);
        event.startNs += shiftNs;
        builder.add(*m_stream, event, m_nodes);
    }

    const Trace::Recording &m_recording;
    JsonParser m_parser;
    QHash<int, size_t> m_threads;
    std::optional<size_t> m_stream;
    QHash<quint32, quint32> m_labels; // By signature.
    quint32 m_nodes = 0;
    int m_calls = 0;
};

} // namespace

void addTimeline(const Trace::Recording &recording, const std::vector<const ModelRun *> &calls,
                 const LayersOfNodes &layers, bool keepsEvents, Run &run)
{
    SessionTimeline timeline(recording);
    for (const ModelRun *call : calls)
        timeline.addCall(*call, layers, calls.size() > 1 && call == calls.front());
    if (timeline.hasMovedKernels)
        run.notes += Tr::tr(
            "Kernels were timed on another clock, so their place within a call is estimated.");
    std::move(timeline.builder)
        .finish(run,
                {.iterations = std::max(int(calls.size()) - 1, 1), .keepsEvents = keepsEvents});
}

} // namespace Layerscope::OnnxRuntime
