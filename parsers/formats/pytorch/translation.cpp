#include "translation.h"

#include "jsondocument.h"
#include "processes.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::PyTorch {
namespace {

// "thread 25 (python)" reads better as "python 25" where it is cut short.
QString threadName(QString name)
{
    static const QRegularExpression kineto(R"(^thread (\S+) \((.+)\)$)");
    return name.replace(kineto, "\\2 \\1");
}

std::vector<Category> categoriesOf(const Trace::Recording &recording)
{
    std::vector<Category> categories(recording.signatures.size());
    std::ranges::transform(recording.signatures, categories.begin(), categoryOf);
    return categories;
}

class Translator
{
public:
    Translator(Trace::Recording &recording, Input &input)
        : m_recording(recording)
        , m_input(input)
        , m_categories(categoriesOf(recording))
        , m_owners(recording, m_categories)
        , m_processes(m_owners.ids().size())
        , m_targets(m_categories.size())
        , m_hasGpuRanges(std::ranges::count(m_categories, Category::OldGpuRange) > 0)
    {
        // Kineto also serves programs whose operators have no namespace.
        for (size_t index = 0; index < m_categories.size() && m_functions == TorchRange::Operator;
             ++index) {
            if (m_categories[index] == Category::Function
                && labelOfTorchRange(recording.signatures[index].name, TorchRange::Function).nesting
                       == Nesting::Operator)
                m_functions = TorchRange::Function;
        }
    }

    std::vector<ProcessTrace> translate(MemoryEvents &memory, const Metadata &metadata) &&
    {
        reserveLanes();
        m_input.checkCancelled();
        for (size_t position = 0; !m_recording.events.empty(); m_recording.events.pop_front())
            add(m_recording.events.front(), position++);

        std::vector<ProcessTrace> traces;
        for (const QString &id : m_owners.ids()) {
            Process &process = m_processes[traces.size()];
            memory.moveTo(process.trace, id, m_recording, process.threads, metadata);
            process.id = id;
            process.hasGpuRanges = m_hasGpuRanges;
            traces.push_back(std::move(process));
        }
        return traces;
    }

private:
    struct Process : ProcessTrace
    {
        QHash<int, LaneId> threads; // By the recording's lane, as is the next.
        QHash<int, LaneId> pythonThreads;
    };

    // Where the events of one signature and process go.
    struct Target
    {
        int process = 0;
        LaneId lane{};
        quint32 label = 0;
        size_t events = 0;
        Wait wait;
    };

    quint32 addLabel(Process &process, EventLabel label, const Trace::Signature &signature)
    {
        process.sources.push_back({signature.name, signature.arguments,
                                   label.nesting == Nesting::Operator, label.isApiCall,
                                   label.startsKernels, label.isCollective});
        label.arguments = signature.arguments;
        return process.trace.addLabel(std::move(label));
    }

    void placeOnHost(Target &target, const Trace::Signature &signature, Category category)
    {
        Process &process = m_processes[target.process];
        const bool isPython = category == Category::Python;
        QHash<int, LaneId> &lanes = isPython ? process.pythonThreads : process.threads;
        if (!lanes.contains(signature.lane)) {
            const QString name = threadName(m_recording.laneNames[signature.lane]);
            lanes[signature.lane] =
                isPython ? process.trace.addPythonThread(name) : process.trace.addThread(name);
        }
        target.lane = lanes[signature.lane];
        EventLabel label = labelOnHost(signature, category, m_functions);
        if (m_hasGpuRanges
            && (category == Category::OldGpuRange) != (label.nesting == Nesting::Operator))
            label = {label.name, label.kind};
        target.label = addLabel(process, std::move(label), signature);
    }

    void placeOnGpu(Target &target, const Trace::Signature &signature, Category category)
    {
        Process &process = m_processes[target.process];
        const Json arguments = m_parser.parse(signature.arguments).value_or(Json());
        const auto stream = [&](const char *key) {
            const QString number = arguments[key].isNull()
                                       ? m_recording.laneNames[signature.lane].section(u' ', -1)
                                       : arguments[key].text();
            return process.trace.stream(arguments["device"].isNull() ? signature.process
                                                                     : arguments["device"].text(),
                                        number);
        };
        if (category != Category::Wait) {
            target.lane = stream("stream");
            target.label =
                addLabel(process, labelOnGpu(signature.name, category, arguments), signature);
            process.hasGpuWork = true;
        } else if (signature.name == u"Stream Sync") {
            target.wait.awaitedStream = stream("stream");
        } else if (arguments["wait_on_stream"].integer() >= 0) {
            target.wait.awaitedStream = stream("wait_on_stream");
            if (signature.name == u"Stream Wait Event")
                target.wait.waitingStream = stream("stream");
        }
    }

    Target &targetOf(const Trace::Event &event, size_t position)
    {
        const int process = m_owners.numberOf(event, position);
        auto &targets = m_targets[event.signature];
        if (const auto known = std::ranges::find(targets, process, &Target::process);
            known != targets.end())
            return *known;
        Target &target = targets.emplace_back(Target{process});
        const Category category = m_categories[event.signature];
        if (isUnderGpu(category))
            placeOnGpu(target, m_recording.signatureOf(event), category);
        else
            placeOnHost(target, m_recording.signatureOf(event), category);
        return target;
    }

    void reserveLanes()
    {
        size_t position = 0;
        for (const Trace::Event &event : m_recording.events)
            targetOf(event, position++).events += m_categories[event.signature] != Category::Wait;
        std::map<std::pair<int, LaneId>, size_t> sizes;
        for (const auto &targets : m_targets) {
            for (const Target &target : targets) {
                if (target.events > 0)
                    sizes[{target.process, target.lane}] += target.events;
            }
        }
        for (const auto &[lane, size] : sizes)
            m_processes[lane.first].trace.reserve(lane.second, size);
    }

    void add(const Trace::Event &event, size_t position)
    {
        const Target &target = targetOf(event, position);
        const Category category = m_categories[event.signature];
        TraceBuilder &trace = m_processes[target.process].trace;
        if (category == Category::Wait) {
            addWait(event, target.wait, trace);
            return;
        }
        if (category == Category::Kernel && event.span() == TimeSpan())
            m_input.warn(Tr::tr("the profiler lost a kernel’s timing, so it counts as zero"),
                         {event.line});
        // From 2022 to 2024, the external id of GPU work merely repeats its correlation.
        const bool hasOperatorId = !isUnderGpu(category) || event.externalId != event.correlation;
        trace.add(target.lane, target.label, event.span(),
                  {event.correlation, hasOperatorId ? event.externalId : 0, event.correlation,
                   event.line});
    }

    void addWait(const Trace::Event &event, Wait wait, TraceBuilder &trace) const
    {
        const bool isForEvent = m_recording.signatureOf(event).name.contains(u"Event");
        wait.correlation = event.correlation;
        wait.recordCorrelation = isForEvent ? event.externalId : 0;
        // An event that was recorded before the trace began is not known.
        if (!isForEvent || (wait.awaitedStream && wait.recordCorrelation != 0))
            trace.addWait(wait);
    }

    Trace::Recording &m_recording;
    Input &m_input;
    std::vector<Category> m_categories; // By signature, as are the targets.
    Processes m_owners;
    std::vector<Process> m_processes;
    std::vector<QVarLengthArray<Target, 1>> m_targets;
    bool m_hasGpuRanges;
    TorchRange m_functions = TorchRange::Operator;
    JsonParser m_parser;
};

} // namespace

Translation translate(Input &input)
{
    bool tracesPython = false;
    // Python's frames are most of a trace, and without its events only memory's owners need them.
    const bool hasMemory =
        hasJsonKey(input.head(), "profile_memory") || input.head().contains("[memory]");
    const auto isUsed = [&](const Trace::Signature &signature) {
        const Category category = categoryOf(signature);
        tracesPython = tracesPython || category == Category::Python;
        return category != Category::Ignored
               && (input.keepsEvents()
                   || (category == Category::Python ? hasMemory : category != Category::Wait));
    };
    MemoryEvents memory;
    Trace::Recording recording = Trace::readRecording(
        input, {labelArgumentKeys() + QByteArrayList{"device", "stream", "wait_on_stream"}, isUsed,
                "iI", std::bind_front(&MemoryEvents::take, &memory)});
    Translation translation{Metadata(recording.metadata)};
    translation.processes = Translator(recording, input).translate(memory, translation.metadata);
    for (ProcessTrace &process : translation.processes)
        process.trace.facts() = {.clockBaseNs = translation.metadata.clockBaseNs,
                                 .marksStateTotal = !process.hasGpuRanges,
                                 .isCutOff = recording.isCutOff,
                                 .tracesPython = tracesPython};
    return translation;
}

} // namespace Layerscope::PyTorch
