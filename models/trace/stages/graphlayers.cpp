#include "graphlayers.h"

#include "launchmatching.h"
#include "recordedlaunches.h"
#include "tr.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <map>

namespace Layerscope {
namespace {

using Work = std::vector<TimelineEvent *>;

// "layers.0.attention" gives "layers.0/attention".
QString pathOfQualifiedName(QString name)
{
    static const QRegularExpression border(R"(\.(?!\d))");
    return name.replace(border, "/");
}

class GraphJoin
{
public:
    GraphJoin(Timeline &timeline, Calls &calls, std::vector<LaunchSource> &sources)
        : m_timeline(timeline)
        , m_calls(calls)
        , m_sources(sources)
    {
        m_result.ofWork.assign(calls.work.size(), -1);
    }

    void joinStep(std::span<const Call *const> step, std::optional<qint64> tokens)
    {
        m_positions.clear();
        m_cursors.clear();
        m_tokens = tokens;
        for (const Call *call : step) {
            if (!replaysGraph(*call))
                continue;
            for (quint32 at = call->firstWork; at < call->firstWork + call->workCount; ++at) {
                m_positions[m_calls.work[at]] = at;
                m_replayedNs += m_calls.work[at]->durationNs;
            }
            joinByLabels(*call);
            joinToCapture(*call);
        }
        if (isAllJoined())
            return;
        const Work kernels = kernelsOfStep(m_timeline, m_calls, step);
        joinToEagerStep(kernels);
        if (!isAllJoined())
            joinByRepetition(kernels);
    }

    GraphLayers finish() &&
    {
        for (const auto &[evidence, timeNs] : m_joinedNs)
            m_result.notes += evidence.arg(
                formatShare(m_replayedNs > 0 ? double(timeNs) / double(m_replayedNs) : 1));
        if (m_lacksShapes)
            m_result.notes += Tr::tr("Some of those layers have no shapes, since it is not known "
                                     "that they were recorded at the replay’s batch.");
        return std::move(m_result);
    }

private:
    struct Candidate
    {
        LaunchSource *source;
        const LaunchRecord::Pass *pass;
    };

    bool replaysGraph(const Call &call) const
    {
        return call.origin == Call::Launch && m_timeline.labelOf(*call.event).launchesGraph();
    }

    bool isOpen(const TimelineEvent *work) const
    {
        const auto position = m_positions.constFind(work);
        return position != m_positions.cend() && m_result.ofWork[*position] < 0;
    }

    bool isAllJoined() const
    {
        return std::none_of(m_positions.keyBegin(), m_positions.keyEnd(),
                            [this](const TimelineEvent *work) {
                                return isOpen(work) && !isCopyInGraph(m_timeline.labelOf(*work));
                            });
    }

    // A layer without a name gets the kernel's.
    void give(TimelineEvent *work, const Layer &layer, const QString &evidence,
              bool keepsShapes = true)
    {
        if (!isOpen(work))
            return;
        const EventLabel &label = m_timeline.labelOf(*work);
        const bool isBare = layer.name.isEmpty();
        qint32 &known = m_numbers[{layer.module, isBare ? label.name : layer.name}]; // One more.
        if (known == 0) {
            Layer &added = m_result.layers.emplace_back(isBare ? layerOfKernel(label) : layer);
            added.module = layer.module;
            if (isBare)
                added.name =
                    (layer.module.section(u'/', -1) + ' ' + shortKernelName(label.name)).trimmed();
            known = qint32(m_result.layers.size());
        }
        Layer &own = m_result.layers[known - 1];
        const bool isSame = own.workload == layer.workload
                            || (own.workload && layer.workload && *own.workload == *layer.workload);
        if (!keepsShapes || !isSame) {
            m_lacksShapes = m_lacksShapes || own.workload;
            own.workload.reset();
            own.inputs.clear();
        }
        m_result.ofWork[m_positions[work]] = known - 1;
        m_joinedNs[evidence] += work->durationNs;
        if (!isBare)
            nameLauncher(*work, layer.type);
    }

    void nameLauncher(TimelineEvent &work, const QString &launcher)
    {
        if (!m_timeline.labelOf(work).launchedBy.isEmpty())
            return;
        quint32 &known = m_launchedLabels[{work.label, launcher}];
        if (known == 0) {
            EventLabel label = m_timeline.labelOf(work);
            label.launchedBy = launcher;
            known = quint32(m_timeline.labels.size());
            m_timeline.labels.push_back(std::move(label));
            m_calls.names.push_back(m_calls.names[work.label]);
        }
        work.label = known;
    }

    void giveAll(const Work &work, const std::vector<int> &layers, LaunchSource &source,
                 bool keepsShapes)
    {
        const QString file = QFileInfo(source.path).fileName().replace(u'%', u'％');
        const QString from = source.path.isEmpty() ? Tr::tr("their capture in this trace")
                             : source.record->isEager
                                 ? Tr::tr("the eager trace %1, by the kernels’ names").arg(file)
                                 : Tr::tr("the capture %1").arg(file);
        const QString evidence =
            Tr::tr("Kernels with %1 of the graphs’ time have their layers from") + ' ' + from + '.';
        source.isUsed = true;
        for (size_t at = 0; at < work.size(); ++at) {
            if (layers[at] >= 0)
                give(work[at], source.record->layers[layers[at]], evidence, keepsShapes);
        }
    }

    void joinByLabels(const Call &call)
    {
        static const QString byLabel =
            Tr::tr("Kernels with %1 of the graphs’ time name their own module.");
        static const QString byNode =
            Tr::tr("Kernels with %1 of the graphs’ time have their layers from the ranges in which "
                   "their nodes were captured.");
        for (TimelineEvent *work : m_calls.workOf(call)) {
            const EventLabel &label = m_timeline.labelOf(*work);
            if (!label.module.isEmpty()) {
                give(work, {.module = pathOfQualifiedName(label.module)}, byLabel);
            } else if (!m_sources.empty() && m_sources.front().path.isEmpty()) {
                const LaunchRecord &own = *m_sources.front().record;
                const int layer = own.layersOfNodes.value(label.graphNode, -1);
                if (layer >= 0 && !(own.layers[layer].name + own.layers[layer].module).isEmpty())
                    give(work, own.layers[layer], byNode);
            }
        }
    }

    // An engine replays the smallest graph that holds the step, and pads the rest.
    std::vector<Candidate> capturedPasses()
    {
        std::vector<Candidate> all;
        for (LaunchSource &source : m_sources) {
            for (const LaunchRecord::Pass &pass : source.record->passes) {
                if (!source.record->isEager && (!pass.tokens || pass.tokens >= m_tokens))
                    all.push_back({&source, &pass});
            }
        }
        std::ranges::stable_sort(all, {}, [](const Candidate &one) {
            return one.pass->tokens.value_or(std::numeric_limits<qint64>::max());
        });
        return all;
    }

    // The pieces of a pass are alike, so the search goes on after the last one that was taken.
    bool joinToPass(const Work &kernels, const Work &copies, const Candidate &candidate,
                    bool keepsShapes)
    {
        const std::vector<LaunchRecord::Graph> &graphs = candidate.pass->graphs;
        size_t &cursor = m_cursors[candidate.pass];
        for (size_t tried = 0; tried < graphs.size(); ++tried) {
            const LaunchRecord::Graph &graph = graphs[(cursor + tried) % graphs.size()];
            const MatchedLayers layers =
                matchCapture(m_timeline, kernels, graph.kernels, *candidate.source->record);
            if (!layers)
                continue;
            cursor += tried + 1;
            giveAll(kernels, *layers, *candidate.source, keepsShapes);
            std::vector<int> ofCopies;
            std::ranges::transform(graph.copies, std::back_inserter(ofCopies),
                                   &LaunchRecord::Launch::layer);
            if (copies.size() == ofCopies.size())
                giveAll(copies, ofCopies, *candidate.source, keepsShapes);
            return true;
        }
        return false;
    }

    void joinToCapture(const Call &call)
    {
        Work kernels;
        Work copies;
        for (TimelineEvent *work : m_calls.workOf(call))
            (isCopyInGraph(m_timeline.labelOf(*work)) ? copies : kernels).push_back(work);
        if (std::ranges::none_of(kernels,
                                 [this](const TimelineEvent *work) { return isOpen(work); }))
            return;
        // Nodes are numbered in the order of their capture.
        for (Work *work : {&kernels, &copies})
            std::ranges::stable_sort(*work, {}, [this](const TimelineEvent *one) {
                return std::pair(m_timeline.labelOf(*one).graphNode, one->startNs);
            });
        const std::vector<Candidate> candidates = capturedPasses();
        for (const Candidate &candidate : candidates) {
            // Engines capture sizes that are at most twice apart, so a larger one is another graph.
            const auto captured = candidate.pass->tokens;
            const bool isItsSize = m_tokens && captured
                                       ? *captured <= 2 * *m_tokens
                                       : captured == candidates.front().pass->tokens
                                             && captured == candidates.back().pass->tokens;
            if (joinToPass(kernels, copies, candidate, isItsSize))
                return;
        }
    }

    void joinToEagerStep(const Work &kernels)
    {
        // A compiler fuses some kernels of the replay, which the eager step then lacks.
        constexpr double leastShare = 0.5;
        for (LaunchSource &source : m_sources) {
            if (!source.record->isEager)
                continue;
            const LaunchRecord::Pass &pass = source.record->passes.front();
            if (const MatchedLayers layers =
                    matchByName(m_timeline, kernels, pass.graphs.front().kernels, leastShare))
                giveAll(kernels, *layers, source,
                        !pass.tokens || !m_tokens || pass.tokens == m_tokens);
        }
    }

    void joinByRepetition(const Work &kernels)
    {
        static const QString evidence = Tr::tr(
            "Kernels with %1 of the graphs’ time lie in blocks that are inferred from their order "
            "alone. A trace of the capture would give their operators and shapes.");
        size_t hash = 0;
        for (const TimelineEvent *kernel : kernels)
            hash = qHashMulti(hash, m_calls.names[kernel->label]);
        if (!m_layouts.contains({kernels.size(), hash}))
            m_layouts[{kernels.size(), hash}] = findBlocks(m_timeline, kernels);
        const std::optional<BlockLayout> &layout = m_layouts[{kernels.size(), hash}];
        for (size_t copy = 0; layout && copy + 1 < layout->borders.size(); ++copy) {
            std::map<BlockPart, Layer> modules;
            for (size_t at = layout->borders[copy]; at < layout->borders[copy + 1]; ++at) {
                Layer &layer = modules[layout->parts[at]];
                if (layer.module.isEmpty())
                    layer.module = QString("InferredBlock_%1/%2_%1")
                                       .arg(copy)
                                       .arg(blockPartKey(layout->parts[at]));
                give(kernels[at], layer, evidence);
            }
        }
    }

    Timeline &m_timeline;
    Calls &m_calls;
    std::vector<LaunchSource> &m_sources;
    GraphLayers m_result;
    QHash<std::pair<QString, QString>, qint32> m_numbers; // By module and name.
    QHash<std::pair<quint32, QString>, quint32> m_launchedLabels;
    std::map<std::pair<size_t, size_t>, std::optional<BlockLayout>> m_layouts;
    std::map<QString, qint64> m_joinedNs; // By the note on the evidence.
    qint64 m_replayedNs = 0;
    bool m_lacksShapes = false;

    // These are of the step that is being joined.
    QHash<const TimelineEvent *, quint32> m_positions; // Of the replayed work.
    std::map<const LaunchRecord::Pass *, size_t> m_cursors;
    std::optional<qint64> m_tokens;
};

} // namespace

GraphLayers joinGraphs(Timeline &timeline, Calls &calls, const StepChoice &steps,
                       std::vector<LaunchSource> &sources)
{
    if (std::ranges::none_of(timeline.labels, &EventLabel::launchesGraph))
        return {};
    GraphJoin join(timeline, calls, sources);
    for (const std::vector<const Call *> &step : callsBySteps(calls)) {
        if (!step.empty())
            join.joinStep(step, steps.loadOf(step.front()->step).tokens);
    }
    return std::move(join).finish();
}

std::vector<TimelineEvent *> kernelsOfStep(const Timeline &timeline, const Calls &calls,
                                           std::span<const Call *const> step)
{
    std::vector<TimelineEvent *> kernels;
    for (const Call *call : step)
        std::ranges::copy_if(
            calls.workOf(*call), std::back_inserter(kernels),
            [&](const TimelineEvent *work) { return !isCopyInGraph(timeline.labelOf(*work)); });
    std::ranges::stable_sort(kernels, {}, &TimelineEvent::startNs);
    return kernels;
}

std::vector<std::vector<const Call *>> callsBySteps(const Calls &calls)
{
    std::vector<std::vector<const Call *>> steps;
    for (const Call &call : calls.all) {
        if (call.step < 0)
            continue;
        steps.resize(std::max(steps.size(), size_t(call.step) + 1));
        steps[call.step].push_back(&call);
    }
    return steps;
}

} // namespace Layerscope
