#include "session.h"

#include "batchinference.h"
#include "json.h"
#include "node.h"
#include "quantity.h"
#include "sessiontrace.h"
#include "sharedweights.h"

namespace Layerscope::OnnxRuntime {
namespace {

using Trace::Event;

// The x86 layout pads the channels to whole blocks, and the file has only the padded counts.
void dropPaddedWorkloads(Run &run)
{
    for (Layer &layer : run.layers) {
        if (layer.workload && layer.name.contains(u"_nchwc")) {
            layer.workload.reset();
            run.addNote(Tr::tr("The channel counts of the “_nchwc” nodes are padded, so their cost "
                               "is known only with the model attached."));
        }
    }
}

class SessionReader
{
public:
    SessionReader(ParseContext &context, ProfileBuilder &builder)
        : m_context(context)
        , m_input(context.input())
        , m_builder(builder)
        , m_recording(Trace::readRecording(
              m_input, {Node::keys(), [](const Trace::Signature &signature) {
                            return signature.category == u"Kernel" || signature.name == u"model_run"
                                   || signature.name.endsWith(nodeSuffix);
                        }}))
    {
        for (const Trace::Signature &signature : m_recording.signatures)
            m_nodes.emplace_back(signature.arguments);
    }

    void read()
    {
        collectEvents();
        const Recorded recorded{.steps = std::ssize(m_modelRuns),
                                .kernels = m_kernels,
                                .kernelTimeS = m_kernelNs / 1e9};
        if (m_executions.empty())
            throw ParseError(Tr::tr("the profile has no nodes: the model was never run"));
        assignNodes();

        // Shapes that differ are different work, and must not be averaged. But a decoder's grow
        // with every call, and hundreds of runs would help nobody.
        constexpr qsizetype mostShapes = 16;
        QStringList shapes;
        for (const ModelRun &modelRun : m_modelRuns)
            shapes += inputShapeOf(modelRun);
        QStringList distinct = shapes;
        distinct.removeDuplicates();
        m_poolsShapes = distinct.size() > mostShapes;
        for (const QString &shape : m_poolsShapes ? QStringList(1) : distinct) {
            std::vector<const ModelRun *> group;
            for (qsizetype index = 0; index < shapes.size(); ++index) {
                if (m_poolsShapes || shapes[index] == shape)
                    group.push_back(&m_modelRuns[index]);
            }
            const bool differsInMoreThanBatch =
                std::ranges::any_of(distinct, [&](const QString &other) {
                    return other.section(u'×', 1) != shape.section(u'×', 1);
                });
            addRun(group, differsInMoreThanBatch ? shape : QString());
        }
        m_builder.recorded() = recorded;
    }

private:
    const Node &nodeOf(const Execution *execution) const
    {
        return m_nodes[execution->event->signature];
    }

    // A kernel follows its node in the list. Its own times are on another clock.
    void collectEvents()
    {
        JsonParser parser;
        for (const Event &event : m_recording.events) {
            const Trace::Signature &signature = m_recording.signatureOf(event);
            if (signature.name == u"model_run") {
                m_modelRuns.push_back({&event});
            } else if (signature.category != u"Kernel") {
                m_executions.push_back({&event});
            } else {
                ++m_kernels;
                m_kernelNs += event.durationNs;
                const QString parent =
                    parser.parse(signature.arguments).value_or(Json())["parent_name"].string();
                const auto owner = std::ranges::find_if(
                    m_executions.rbegin(), m_executions.rend(), [&](const Execution &execution) {
                        return parent.isEmpty()
                               || m_recording.signatureOf(*execution.event).name == parent;
                    });
                if (owner != m_executions.rend())
                    owner->kernels.push_back(&event);
            }
        }
        std::ranges::stable_sort(
            m_executions, {}, [](const Execution &execution) { return execution.event->startNs; });
        std::ranges::stable_sort(m_modelRuns, {},
                                 [](const ModelRun &modelRun) { return modelRun.event->startNs; });
    }

    // Calls overlap when several threads share the session, so a node prefers its own thread's.
    ModelRun *modelRunAround(const Event &node)
    {
        constexpr int mostOverlapping = 256;
        ModelRun *found = nullptr;
        auto candidate =
            std::ranges::upper_bound(m_modelRuns, node.startNs, {}, [](const ModelRun &modelRun) {
                return modelRun.event->startNs;
            });
        for (int tried = 0; candidate != m_modelRuns.begin() && tried < mostOverlapping; ++tried) {
            if (node.startNs > (--candidate)->event->endNs())
                continue;
            if (m_recording.signatureOf(*candidate->event).lane
                == m_recording.signatureOf(node).lane)
                return &*candidate;
            found = found ? found : &*candidate;
        }
        return found;
    }

    void assignNodes()
    {
        ModelRun unfinished;
        for (const Execution &execution : m_executions) {
            // The nodes of a subgraph are recorded too, so their container would count them twice.
            const Execution *next = &execution + 1;
            if (nodeOf(&execution).isContainer() && &execution != &m_executions.back()
                && next->event->startNs < execution.event->endNs())
                continue;
            ModelRun *modelRun = modelRunAround(*execution.event);
            (modelRun ? *modelRun : unfinished).nodes.push_back(&execution);
        }
        std::erase_if(m_modelRuns, [](const ModelRun &modelRun) { return modelRun.nodes.empty(); });
        if (m_modelRuns.empty()) {
            m_input.reportLoss(Tr::tr("the only call never finished, so nodes may be missing"));
            m_modelRuns.push_back(unfinished);
        } else if (!unfinished.nodes.empty()) {
            m_input.warn(Tr::tr("the nodes of a call that never finished were left out"),
                         {unfinished.nodes.front()->event->line});
        }
    }

    // The first node to run may only unpack a weight, so this looks at the first costly one.
    Shape inputOf(const ModelRun &modelRun) const
    {
        Shape fallback;
        for (const Execution *execution : modelRun.nodes) {
            const Node &node = nodeOf(execution);
            Shape shape = node.inputs.value(0).shape.value_or(Shape());
            if (shape.size() >= 2
                && (node.type.contains("Conv") || node.type.contains("Gemm")
                    || node.type.contains("MatMul") || node.type.endsWith("LSTM")
                    || node.type == u"GRU" || node.type == u"RNN"))
                return shape;
            if (shape.size() >= 2 && fallback.isEmpty())
                fallback = shape;
        }
        return fallback;
    }

    QString inputShapeOf(const ModelRun &modelRun) const { return shapeText(inputOf(modelRun)); }

    void addRun(std::vector<const ModelRun *> group, const QString &variant)
    {
        SessionTrace session = traceOf(m_recording, m_nodes, group);
        session.trace.facts().marksStateTotal = true;
        size_t position = 0;
        session.trace.facts().describeLayer = [&](const LayerCall &call, Layer &layer) {
            describeLayer(m_nodes[session.signatures[call.events.front().label]], ++position,
                          layer);
        };
        Run &run = m_context.addTrace(std::move(session.trace), m_builder);
        run.variant = variant;
        if (session.hasMovedKernels)
            run.notes += Tr::tr(
                "Kernels were timed on another clock, so their place within a call is estimated.");
        if (group.size() == 1) {
            run.notes += Tr::tr("These are the figures of one cold call, warm-up included.");
            run.caveat = Caveat::Cold;
        } else {
            group.erase(group.begin());
        }
        if (m_poolsShapes)
            run.notes += Tr::tr(
                "The input’s shape changes from call to call; times are means over all shapes.");
        if (!m_poolsShapes)
            run.conditions.setBatch(inferBatch(run.layers, inputOf(*group.front())),
                                    Origin::Inferred);
        dropPaddedWorkloads(run);
        markRepeatedWeights(run);
        QStringList providers;
        for (const Execution *execution : group.front()->nodes)
            providers += nodeOf(execution).provider;
        providers.removeDuplicates();
        providers.removeAll(QString());
        providers.sort();
        run.conditions.set(Condition::Runtime, providers.isEmpty()
                                                   ? "ONNX Runtime"
                                                   : "ONNX Runtime (" + providers.join(", ") + ')');
        run.conditions.set(Condition::Pass, inferencePass, Origin::Inferred);
        static const QStringList asynchronous = {"CUDA",     "Tensorrt", "ROCM",
                                                 "MIGraphX", "Dml",      "WebGpu"};
        if (m_kernels == 0
            && std::ranges::find_first_of(providers, asynchronous) != providers.end())
            run.notes += Tr::tr(
                "A GPU provider ran, but no kernels were recorded: these are mostly launch times.");
    }

    void describeLayer(const Node &node, size_t position, Layer &layer)
    {
        layer.type = m_builder.intern(node.type);
        if (layer.name.contains(u'/'))
            layer.module = layer.name.section(u'/', 0, -2, QString::SectionSkipEmpty);
        if (layer.name.isEmpty())
            layer.name = node.type + '_' + QString::number(position);
        if (node.type.startsWith("Reorder") || node.type.startsWith("Memcpy")
            || node.type == u"Cast" || node.type == u"Transpose")
            layer.role = Role::Conversion;
        layer.details = {{Tr::tr("Node"), Tr::tr("Provider"), node.provider}};
        if (!m_poolsShapes) {
            layer.inputs = node.inputs;
            layer.outputs = node.outputs;
            layer.workload = m_builder.intern(node.workload());
            layer.statedOutputBytes = node.outputBytes;
        }
    }

    ParseContext &m_context;
    Input &m_input;
    ProfileBuilder &m_builder;
    Trace::Recording m_recording;
    std::vector<Node> m_nodes; // One per signature.
    std::vector<Execution> m_executions;
    std::vector<ModelRun> m_modelRuns;
    qint64 m_kernels = 0;
    qint64 m_kernelNs = 0;
    bool m_poolsShapes = false;
};

} // namespace

void readSession(ParseContext &context, ProfileBuilder &builder)
{
    SessionReader(context, builder).read();
}

} // namespace Layerscope::OnnxRuntime
