#include "planerun.h"

#include "operations.h"
#include "text.h"
#include "tr.h"
#include "tracebuilder.h"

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

// A loop or a call lasts as long as the operations within it, so it is no work of its own.
std::vector<const Event *> withoutContainers(const std::vector<const Event *> &events)
{
    std::vector<const Event *> kept;
    for (const Event *event : events) {
        if (!kept.empty() && !event->span.isEmpty() && event->span.endNs <= kept.back()->span.endNs)
            kept.pop_back();
        kept.push_back(event);
    }
    return kept;
}

class PlaneRun
{
public:
    PlaneRun(const Plane *device, const Plane *host, const Space &space, const Input &input)
        : m_device(device)
        , m_host(host)
        , m_plane(device ? *device : *host)
        , m_input(input)
    {
        for (const Signature &signature : m_plane.signatures)
            m_operations.push_back(operationOf(signature, device, space));
        m_workLabels.resize(m_operations.size());
    }

    Run &addTo(ProfileBuilder &builder, ParseContext &context) &&
    {
        if (m_device)
            addDevice();
        for (size_t index = 0; m_host && index < m_host->lines.size(); ++index)
            addThread(m_host->lines[index]);
        m_trace.facts().describeLayer = [this](const LayerCall &call, Layer &layer) {
            if (const Layer *operation = m_operationOfLabel.value(call.events.front().label))
                layer = *operation;
        };
        Run &run = context.addTrace(std::move(m_trace), builder);
        markForwardPass(run.layers);
        describe(run);
        return run;
    }

private:
    quint32 labelOfWork(const Event &event)
    {
        std::optional<quint32> &number = m_workLabels[event.signature];
        if (number)
            return *number;
        const Signature &signature = m_plane.signatures[event.signature];
        const Layer *operation =
            m_operations[event.signature] ? &*m_operations[event.signature] : nullptr;
        EventLabel label =
            m_device ? labelOnDevice(signature, operation) : labelOnHost(signature, false);
        label.nesting = m_device ? Nesting::None : Nesting::Operator;
        label.layerKey = operation ? keyOf(signature, *operation) : QString();
        number = m_trace.addLabel(label);
        m_operationOfLabel.insert(*number, operation);
        return *number;
    }

    void addDevice()
    {
        // On a GPU, "XLA Ops" is derived from the streams.
        const auto isStream = [](const EventLine &line) {
            return line.name.startsWith(u"Stream #");
        };
        const bool hasStreams = std::ranges::any_of(m_plane.lines, isStream);
        for (const EventLine &line : m_plane.lines) {
            m_input.checkCancelled();
            if (line.name == u"Steps") {
                for (const Event &step : line.events)
                    m_trace.addDeviceStep(stepNameOf(m_plane.signatures[step.signature]),
                                          step.span);
            }
            if (!holdsWork(line) || isStream(line) != hasStreams)
                continue;
            std::vector<const Event *> work;
            work.reserve(line.events.size());
            for (const Event &event : line.events)
                work.push_back(&event);
            const LaneId lane =
                m_trace.stream(m_plane.name.section(u':', -1), line.name,
                               m_plane.name.section(u':', 1).replace(u':', u' ') + ' ' + line.name);
            m_trace.reserve(lane, work.size());
            for (const Event *event : hasStreams ? work : withoutContainers(work))
                m_trace.add(lane, labelOfWork(*event), event->span, {event->correlation});
        }
    }

    void addThread(const EventLine &line)
    {
        m_input.checkCancelled();
        std::vector<const Event *> work;
        for (size_t index = 0; !m_device && index < line.events.size(); ++index) {
            const Event &event = line.events[index];
            if (m_operations[event.signature] && event.correlation == 0 && !event.span.isEmpty())
                work.push_back(&event);
        }
        work = withoutContainers(work);

        const LaneId lane = m_trace.addThread(line.name.isEmpty() ? Tr::tr("thread") : line.name);
        std::optional<LaneId> pythonLane;
        auto nextWork = work.begin();
        for (const Event &event : line.events) {
            const Signature &signature = m_host->signatures[event.signature];
            const bool isPython = signature.name.startsWith(u'$');
            if (nextWork != work.end() && *nextWork == &event) {
                m_trace.add(lane, labelOfWork(**nextWork++), event.span);
                continue;
            }
            if ((event.span.isEmpty() && event.correlation == 0)
                || (isPython && !m_input.keepsEvents()))
                continue;
            if (isPython && !pythonLane)
                pythonLane = m_trace.addPythonThread(line.name);
            auto label = m_hostLabels.constFind(event.signature);
            if (label == m_hostLabels.cend())
                label = m_hostLabels.insert(
                    event.signature,
                    m_trace.addLabel(labelOnHost(signature, event.correlation != 0)));
            m_trace.add(isPython ? *pythonLane : lane, *label, event.span, {event.correlation});
        }
    }

    void describe(Run &run) const
    {
        const Stats &stats = m_plane.stats;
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
        if (std::ranges::any_of(run.layers,
                                [](const Layer &layer) { return bool(layer.measured); }))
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
    const Input &m_input;
    TraceBuilder m_trace;
    std::vector<std::optional<Layer>> m_operations; // By signature, as are the next two.
    std::vector<std::optional<quint32>> m_workLabels;
    QHash<quint32, quint32> m_hostLabels;
    QHash<quint32, const Layer *> m_operationOfLabel;
};

} // namespace

bool hasWork(const Plane &device)
{
    return device.name.contains(u"/device:")
           && std::ranges::any_of(device.lines, [](const EventLine &line) {
                  return holdsWork(line) && !line.events.empty();
              });
}

Run &addRunOf(const Plane *device, const Plane *host, const Space &space, ParseContext &context,
              ProfileBuilder &builder)
{
    return PlaneRun(device, host, space, context.input()).addTo(builder, context);
}

} // namespace Layerscope::XProf
