#include "processrun.h"

#include "kernelrows.h"
#include "launches.h"
#include "torchnames.h"
#include "tr.h"
#include "tracedrun.h"

namespace Layerscope::Nsys {
namespace {

class ProcessRun
{
public:
    ProcessRun(Process &process, const Export &recording, ParseContext &context,
               ProfileBuilder &builder)
        : m_process(process)
        , m_recording(recording)
        , m_input(context.input())
        , m_builder(builder)
        , m_namedStep(context.setting("step-range",
                                      Tr::tr("Name of the NVTX range that is a step, or “none”")))
        , m_steps(recording, process, m_namedStep)
        , m_traced(m_steps.marks, context)
    {}

    void fill(Run &run) &&
    {
        if (m_steps.marks.empty() && !m_namedStep.isEmpty() && m_namedStep != u"none")
            m_input.warn(Tr::tr("no NVTX range is named “%1”").arg(m_namedStep));
        addWork(Launches(m_recording, m_process, m_steps));
        describe(run);
        const size_t stepLane = addThreads();
        m_process = {};
        std::move(m_traced).finish(run, stepLane);
        // A whole layer of a training step would count three times its FLOPs.
        for (Layer &layer : run.layers) {
            if (layer.workload && layer.phase == Phase::Whole
                && run.conditions[Condition::Pass] == trainingPass)
                layer.phase = Phase::Forward;
        }
    }

private:
    struct Placement
    {
        size_t lane = 0;
        quint32 label = 0;
        int pattern = 0;
    };

    Layer layerOf(const Scope &scope, const EventLabel &label, bool isLaunched)
    {
        Layer layer = layerOfKernel(label);
        if (const RangeName *range = scope.layer) {
            const bool isOfEngine = range->kind == RangeName::Kind::EngineLayer;
            layer = {.name = range->name, .type = isOfEngine ? QString() : range->name};
            for (const Shape &shape : range->sizes) {
                if (!shape.isEmpty())
                    layer.inputs += Tensor{.shape = shape};
            }
            if (range->name.startsWith(u"Reformatting CopyNode")) {
                layer.type = "Reformat";
                layer.role = Role::Conversion;
            } else if (!isOfEngine && namesCollective(range->name)) {
                layer.role = Role::Collective;
            }
            layer.workload = m_builder.intern(range->workload(label.name));
            m_runtime = isOfEngine ? "TensorRT" : "PyTorch";
        } else if (!isLaunched && layer.role == Role::Generated) {
            layer.role = Role::Unattributed;
        }
        layer.module = m_builder.intern(scope.module);
        layer.phase = scope.isBackward ? Phase::Backward : Phase::Whole;
        return layer;
    }

    Placement placementOf(const WorkKind &kind, const Scope &scope, bool isLaunched)
    {
        TimelineBuilder &timeline = m_traced.timeline();
        const std::pair stream(kind.device, kind.stream);
        if (!m_streams.contains(stream))
            m_streams[stream] = timeline.addLane(
                Lane::Kind::Stream, Tr::tr("GPU %1 stream %2").arg(kind.device).arg(kind.stream),
                QString::number(kind.device));
        const QString launchedBy = scope.layer ? scope.layer->name : QString();
        const EventLabel label = kind.isCopy ? labelOfCopy(kind.name, launchedBy)
                                             : labelOfKernel(kind.name, launchedBy, kind.shape);
        const std::tuple key(scope.module, scope.layer, scope.layer ? QString() : kind.name,
                             scope.isBackward);
        if (!m_patterns.contains(key))
            m_patterns[key] = m_traced.addPattern(layerOf(scope, label, isLaunched));
        m_hasGraphs = m_hasGraphs || kind.isGraph;
        return {m_streams[stream], timeline.addLabel(label), m_patterns[key]};
    }

    void addWork(const Launches &launches)
    {
        QHash<std::pair<quint32, quint32>, Placement> placements;
        for (qint64 done = 0; !m_process.work.empty(); m_process.work.pop_front()) {
            if (++done % 65536 == 0)
                m_input.reportProgress(1);
            const Work &work = m_process.work.front();
            const WorkKind &kind = m_recording.kinds[work.kind];
            const Launches::Launch *found = launches.find(work.correlation);
            const Launches::Launch launch = found ? *found : Launches::Launch{work.span.startNs};
            const Scope &scope = launches.scope(launch.scope);
            auto placement = placements.constFind({work.kind, launch.scope});
            if (placement == placements.cend())
                placement =
                    placements.insert({work.kind, launch.scope}, placementOf(kind, scope, found));
            const int layer = m_traced.count(
                placement->pattern, launch.startNs, work.span.lengthNs(),
                scope.layer ? kind.name : QString(), scope.layer ? launch.layerCall : -1);
            m_traced.timeline().add(
                placement->lane, {work.span.startNs, work.span.lengthNs(), placement->label, layer},
                work.correlation);
            m_unlaunched += found ? 0 : 1;
            m_correlations.push_back(work.correlation);
        }
    }

    void describe(Run &run)
    {
        run.conditions.set(Condition::Clock, deviceClock);
        run.conditions.set(Condition::Device,
                           m_recording.deviceNames.value(m_streams.firstKey().first));
        run.conditions.set(Condition::Runtime, m_runtime, Origin::Inferred);
        if (m_runtime == u"TensorRT")
            run.conditions.set(Condition::Pass, inferencePass);
        if (m_streams.firstKey().first != m_streams.lastKey().first)
            run.notes += Tr::tr("Times are added up over several GPUs.");
        if (!m_steps.marks.empty() && m_runtime != u"TensorRT")
            run.notes +=
                Tr::tr(
                    "Each range “%1” is taken for a step; the setting “step-range” changes that.")
                    .arg(m_steps.group);
        if (m_hasGraphs)
            run.notes += Tr::tr("A CUDA graph is one row, since its kernels were not recorded; "
                                "--cuda-graph-trace=node records them.");
        if (m_unlaunched > 0)
            run.notes +=
                Tr::tr("Without a recorded launch, and so in no range: %Ln GPU operation(s).",
                       nullptr, m_unlaunched);
        noteLostKernels(run);
    }

    // Launches that are captured into a graph start nothing.
    bool capturesGraphs() const { return !m_recording.calls.filter(u"BeginCapture").isEmpty(); }

    void noteLostKernels(Run &run)
    {
        std::ranges::sort(m_correlations);
        QList<bool> launches;
        std::ranges::transform(m_recording.calls, std::back_inserter(launches), startsKernels);
        qint64 all = 0;
        qint64 lost = 0;
        for (const auto &[id, thread] : m_process.threads) {
            for (const HostEvent &call : thread.calls) {
                if (!launches[call.name]
                    || !(m_steps.marks.empty() || markAt(m_steps.marks, call.span.startNs)))
                    continue;
                ++all;
                lost += std::ranges::binary_search(m_correlations, call.correlation) ? 0 : 1;
            }
        }
        if (100 * lost <= all || capturesGraphs())
            return;
        run.caveat = Caveat::LostKernels;
        run.notes += Tr::tr("Times are too low: the file lacks the kernels of %1 of %2 launches.")
                         .arg(formatCount(lost), formatCount(all));
    }

    // Returns the lane of the steps.
    size_t addThreads()
    {
        TimelineBuilder &timeline = m_traced.timeline();
        const bool captures = capturesGraphs();
        std::vector<std::optional<quint32>> rangeLabels(m_recording.ranges.size());
        QList<quint32> callLabels;
        for (const QString &call : m_recording.calls)
            callLabels.push_back(
                timeline.addLabel({.name = call,
                                   .kind = kindOfApiCall(call),
                                   .startsKernels = startsKernels(call) && !captures}));
        size_t stepLane = 0;
        for (auto &[id, thread] : m_process.threads) {
            m_input.reportProgress(1);
            const size_t lane = timeline.addLane(
                Lane::Kind::Thread, QString("%1 %2")
                                        .arg(thread.name.isEmpty() ? "thread" : thread.name)
                                        .arg(id & 0xFFFFFF));
            stepLane = id == m_steps.thread ? lane : stepLane;
            timeline.reserve(lane, thread.ranges.size() + thread.calls.size());
            auto call = thread.calls.begin();
            const auto addCallsBefore = [&](qint64 timeNs) {
                for (; call != thread.calls.end() && call->span.startNs < timeNs; ++call)
                    timeline.add(
                        lane, {call->span.startNs, call->span.lengthNs(), callLabels[call->name]},
                        call->correlation);
            };
            for (const HostEvent &range : thread.ranges) {
                addCallsBefore(range.span.startNs);
                std::optional<quint32> &label = rangeLabels[range.name];
                if (!label)
                    label = timeline.addLabel({m_recording.ranges[range.name].name,
                                               m_recording.ranges[range.name].eventKind()});
                timeline.add(lane, {range.span.startNs, range.span.lengthNs(), *label});
            }
            addCallsBefore(std::numeric_limits<qint64>::max());
            thread = {};
        }
        return stepLane;
    }

    Process &m_process;
    const Export &m_recording;
    Input &m_input;
    ProfileBuilder &m_builder;
    const QString m_namedStep;
    const StepRanges m_steps;
    TracedRun m_traced;
    QMap<std::pair<qint64, qint64>, size_t> m_streams;
    QMap<std::tuple<QString, const RangeName *, QString, bool>, int> m_patterns;
    std::vector<quint32> m_correlations; // Of all work.
    QString m_runtime;
    qint64 m_unlaunched = 0;
    bool m_hasGraphs = false;
};

} // namespace

Run &addRunOf(Process &process, const Export &recording, ParseContext &context,
              ProfileBuilder &builder)
{
    Run run;
    ProcessRun(process, recording, context, builder).fill(run);
    return builder.addRun(RunKind::Network) = std::move(run);
}

} // namespace Layerscope::Nsys
