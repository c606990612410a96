#include "planerun.h"

#include "kernelrows.h"
#include "operations.h"
#include "stepmarks.h"
#include "text.h"
#include "tr.h"
#include "tracedrun.h"

#include <map>

namespace Layerscope::XProf {
namespace {

// The other lines of a device repeat these.
bool holdsWork(const EventLine &line)
{
    return line.name.startsWith(u"Stream #") || line.name == u"XLA Ops";
}

// TensorFlow marks only the gradients, which have the scopes of their forward operators.
void markForwardPass(std::vector<Layer> &layers)
{
    QSet<QString> scopes;
    for (const Layer &layer : layers) {
        if (layer.phase == Phase::Backward && layer.name.contains(u"gradient"))
            scopes += layer.module.section(u'/', 0, 0);
    }
    scopes.remove({});
    for (Layer &layer : layers) {
        if (layer.phase == Phase::Whole && scopes.contains(layer.module.section(u'/', 0, 0)))
            layer.phase = Phase::Forward;
    }
}

class PlaneRun
{
public:
    PlaneRun(const Plane *device, const Plane *host, const Space &space, ParseContext &context)
        : m_device(device)
        , m_host(host)
        , m_plane(device ? *device : *host)
        , m_input(context.input())
    {
        findWork(space);
        findLaunches();
        m_steps = stepsOf(device, host);
        // Without launches, only the device's own times can place its work in a step.
        for (StepMark &mark : m_steps.marks)
            mark.isOnDevice = mark.isOnDevice || (device && m_launchesNs.isEmpty());
        std::vector<qint64> startsNs;
        for (const auto &[line, events] : m_work) {
            for (const Event *event : events)
                startsNs.push_back(whenOf(*event));
        }
        extendOverLateWork(m_steps, startsNs);
        m_traced.emplace(m_steps.marks, context);
    }

    Run make(Recorded &recorded) &&
    {
        Run run;
        if (m_device)
            addDeviceWork(recorded);
        size_t stepLane = 0;
        for (size_t index = 0; m_host && index < m_host->lines.size(); ++index) {
            const size_t lane = addThread(m_host->lines[index]);
            stepLane = &m_host->lines[index] == m_steps.line ? lane : stepLane;
        }
        describe(run);
        std::move(*m_traced).finish(run, stepLane);
        markForwardPass(run.layers);
        recorded.steps = std::max<qint64>(*recorded.steps, std::ssize(m_steps.marks));
        return run;
    }

private:
    struct Pattern
    {
        std::optional<Layer> operation;
        int number = -1;
    };

    void findWork(const Space &space)
    {
        for (const Signature &signature : m_plane.signatures)
            m_patterns.push_back({operationOf(signature, space)});
        // On a GPU, "XLA Ops" is derived from the streams.
        const bool hasStreams = std::ranges::any_of(
            m_plane.lines, [](const EventLine &line) { return line.name.startsWith(u"Stream #"); });
        for (const EventLine &line : m_plane.lines) {
            const bool isStream = line.name.startsWith(u"Stream #");
            if (m_device && (!holdsWork(line) || isStream != hasStreams))
                continue;
            std::vector<const Event *> &events = m_work[&line];
            for (const Event &event : line.events) {
                if (!m_device
                    && (!m_patterns[event.signature].operation || event.correlation != 0
                        || event.span.isEmpty()))
                    continue;
                // A loop or a call lasts as long as the operations within it.
                if (!isStream && !events.empty() && !event.span.isEmpty()
                    && event.span.endNs <= events.back()->span.endNs)
                    events.pop_back();
                events.push_back(&event);
            }
        }
    }

    void findLaunches()
    {
        for (size_t index = 0; m_device && m_host && index < m_host->lines.size(); ++index) {
            for (const Event &event : m_host->lines[index].events) {
                if (event.correlation != 0)
                    m_launchesNs.insert(event.correlation, event.span.startNs);
            }
        }
    }

    qint64 whenOf(const Event &work) const
    {
        return m_steps.line ? m_launchesNs.value(work.correlation, work.span.startNs)
                            : work.span.startNs;
    }

    // `label` is that of work on a device.
    int count(const Event &event, const EventLabel *label)
    {
        Pattern &pattern = m_patterns[event.signature];
        if (pattern.number < 0) {
            const Layer layer = pattern.operation ? *pattern.operation : layerOfKernel(*label);
            const QString key = keyOf(m_plane.signatures[event.signature], layer);
            if (!m_numbers.contains(key)) {
                m_input.checkLayerCount(m_numbers.size() + 1);
                m_numbers.insert(key, m_traced->addPattern(layer));
            }
            pattern.number = m_numbers[key];
            m_hasEstimates = m_hasEstimates || layer.measured;
        }
        // The kernels of one call follow each other, and none follows itself.
        const bool hasKernel = label && pattern.operation && label->name != pattern.operation->name;
        if (!hasKernel || pattern.number != m_lastPattern || event.signature == m_lastSignature)
            ++m_call;
        m_lastSignature = event.signature;
        m_lastPattern = pattern.number;
        return m_traced->count(pattern.number, whenOf(event), event.span.lengthNs(),
                               hasKernel ? label->name : QString(), m_call);
    }

    void addDeviceWork(Recorded &recorded)
    {
        TimelineBuilder &timeline = m_traced->timeline();
        const QString number = m_plane.name.section(u':', -1);
        QHash<quint32, std::pair<quint32, EventLabel>> labels;
        for (const auto &[line, events] : m_work) {
            m_input.checkCancelled();
            const size_t lane = timeline.addLane(
                Lane::Kind::Stream,
                m_plane.name.section(u':', 1).replace(u':', u' ') + ' ' + line->name, number);
            timeline.reserve(lane, events.size());
            for (const Event *event : events) {
                auto entry = labels.find(event->signature);
                if (entry == labels.end()) {
                    const std::optional<Layer> &operation = m_patterns[event->signature].operation;
                    const EventLabel label = labelOnDevice(m_plane.signatures[event->signature],
                                                           operation ? &*operation : nullptr);
                    entry = labels.insert(event->signature, {timeline.addLabel(label), label});
                }
                const auto &[id, label] = *entry;
                timeline.add(
                    lane, {event->span.startNs, event->span.lengthNs(), id, count(*event, &label)},
                    event->correlation);
                if (label.kind == EventKind::Kernel) {
                    ++*recorded.kernels;
                    *recorded.kernelTimeS += event->span.seconds();
                }
            }
        }
        m_work.clear();
    }

    size_t addThread(const EventLine &line)
    {
        m_input.checkCancelled();
        TimelineBuilder &timeline = m_traced->timeline();
        const size_t lane = timeline.addLane(Lane::Kind::Thread,
                                             line.name.isEmpty() ? Tr::tr("thread") : line.name);
        std::optional<size_t> pythonLane;
        const std::vector<const Event *> &work = m_work[&line];
        auto next = work.begin();
        for (const Event &event : line.events) {
            const int layer = next != work.end() && *next == &event ? count(**next++, nullptr) : -1;
            if (event.span.isEmpty())
                continue;
            const Signature &signature = m_host->signatures[event.signature];
            const bool isPython = signature.name.startsWith(u'$');
            if (isPython && !m_input.keepsEvents())
                continue;
            if (isPython && !pythonLane)
                pythonLane = timeline.addLane(Lane::Kind::Python, line.name);
            auto label = m_hostLabels.constFind(event.signature);
            if (label == m_hostLabels.cend())
                label = m_hostLabels.insert(
                    event.signature,
                    timeline.addLabel(labelOnHost(signature, event.correlation != 0)));
            timeline.add(isPython ? *pythonLane : lane,
                         {event.span.startNs, event.span.lengthNs(), *label, layer},
                         event.correlation);
        }
        return lane;
    }

    void describe(Run &run) const
    {
        const Stats &stats = m_plane.stats;
        run.conditions.set(Condition::Clock, m_device ? deviceClock : hostClock);
        run.conditions.set(Condition::Device,
                           stats.value("device_type_string", stats["gpu_device_name"]));
        const bool isCompiled =
            std::ranges::any_of(m_plane.signatures, [](const Signature &signature) {
                return signature.stats.contains("hlo_op")
                       || signature.stats.contains("hlo_category");
            });
        run.conditions.set(Condition::Runtime, isCompiled ? "XLA" : "TensorFlow", Origin::Inferred);
        const auto teraflops = parseNumber(stats["peak_teraflops_per_second"]);
        const auto gigabytes = parseNumber(stats["peak_hbm_bw_gigabytes_per_second"]);
        if (teraflops > 1e-3 && teraflops < 1e9 && gigabytes > 1e-3 && gigabytes < 1e9)
            run.statedPeaks = {*teraflops * 1e12, *gigabytes * 1e9};
        if (m_hasEstimates)
            run.notes += Tr::tr("Measured FLOPs and bytes are the compiler’s estimates.");
        if (isCompiled)
            run.notes += Tr::tr("A fusion has the scope of only one of its operations.");
        if (!m_device)
            run.notes += isCompiled ? Tr::tr("Times are added up over the host’s threads.")
                                    : Tr::tr("Times are added up over the host’s threads, those of "
                                             "the input pipeline too.");
    }

    const Plane *m_device;
    const Plane *m_host;
    const Plane &m_plane; // That has the work.
    Input &m_input;
    std::vector<Pattern> m_patterns; // By signature.
    std::map<const EventLine *, std::vector<const Event *>> m_work;
    QHash<quint32, qint64> m_launchesNs;
    Steps m_steps;
    std::optional<TracedRun> m_traced;
    QHash<QString, int> m_numbers;
    QHash<quint32, quint32> m_hostLabels;
    qint64 m_call = 0;
    int m_lastPattern = -1;
    quint32 m_lastSignature = 0;
    bool m_hasEstimates = false;
};

} // namespace

bool hasWork(const Plane &device)
{
    return device.name.contains(u"/device:")
           && std::ranges::any_of(device.lines, [](const EventLine &line) {
                  return holdsWork(line) && !line.events.empty();
              });
}

Run runOf(const Plane *device, const Plane *host, const Space &space, ParseContext &context,
          Recorded &recorded)
{
    return PlaneRun(device, host, space, context).make(recorded);
}

} // namespace Layerscope::XProf
