#include "calls.h"

#include "launches.h"

#include <QHash>

#include <numeric>

namespace Layerscope::PyTorch {
namespace {

using Trace::Event;

class CallFinder
{
public:
    CallFinder(const Trace::Recording &recording, const std::vector<Traits> &traits)
        : m_recording(recording)
        , m_traits(traits)
        , m_hasModules(std::ranges::count(traits, Kind::Module, &Traits::kind) > 0)
    {
        m_found.scopes.emplace_back();
        m_found.hasGpuRanges = std::ranges::count(traits, Kind::GpuRange, &Traits::kind) > 0;
    }

    Calls find() &&
    {
        m_found.hostLanes = Trace::eventsByLane(m_recording, [this](const Event &event) {
            return !traitsOf(&event).isOnGpu() && traitsOf(&event).kind != Kind::Python;
        });
        m_launches.reserve(
            std::ranges::count(m_recording.events, Kind::Launch,
                               [this](const Event &event) { return traitsOf(&event).kind; }));
        for (const auto &lane : m_found.hostLanes) {
            if (!lane.empty())
                walk(lane);
        }
        attributeGpuWork();
        for (Process &process : m_found.processes)
            sortByTime(process);
        return std::move(m_found);
    }

private:
    const Traits &traitsOf(const Event *event) const { return m_traits[event->signature]; }

    int processOf(const Event *event)
    {
        // The older exporter lists the GPU as a process of its own.
        const QString id =
            m_found.hasGpuRanges ? QString() : m_recording.signatureOf(*event).process;
        auto &processes = m_found.processes;
        const auto found = std::ranges::find(processes, id, &Process::id) - processes.begin();
        if (found == std::ssize(processes))
            processes.push_back({id});
        return int(found);
    }

    quint32 scopeInside(quint32 outer, const Event *wrapper)
    {
        const Traits &traits = traitsOf(wrapper);
        quint32 &known = m_scopes[{outer, wrapper->signature}];
        if (known != 0)
            return known;
        Scope scope = m_found.scopes[outer];
        QString part = m_recording.signatureOf(*wrapper).name;
        if (traits.kind == Kind::Module)
            scope.module = part = part.section(": ", 1);
        else if (traits.kind == Kind::Autograd)
            part = part.section(": ", 1);
        const bool repeatsNode = traits.isBackward && scope.isBackward;
        if (traits.kind != Kind::Compiled && !repeatsNode)
            scope.path += (scope.path.isEmpty() ? "" : "/") + part.replace(u'/', u'∕');
        scope.isBackward = scope.isBackward || traits.isBackward;
        scope.isOptimizer = scope.isOptimizer || traits.isOptimizer;
        scope.isCollective = scope.isCollective || traits.isCollective;
        m_found.scopes.push_back(scope);
        return known = quint32(m_found.scopes.size() - 1);
    }

    void walk(const std::vector<const Event *> &lane)
    {
        constexpr size_t deepestScope = 200;
        const int processIndex = processOf(lane.front());
        Process &process = m_found.processes[processIndex];
        process.lanes.push_back(m_recording.signatureOf(*lane.front()).lane);
        const Kind operatorKind = m_found.hasGpuRanges ? Kind::GpuRange : Kind::Operator;
        std::vector<std::pair<const Event *, quint32>> wrappers;
        int call = -1;
        const auto moduleCall = [&] {
            const auto module = std::ranges::find(
                wrappers.rbegin(), wrappers.rend(), Kind::Module,
                [this](const auto &wrapper) { return traitsOf(wrapper.first).kind; });
            return module == wrappers.rend() ? 0 : quint32(module->first->startNs);
        };

        for (const Event *const &event : lane) {
            const Traits &traits = traitsOf(event);
            if (call >= 0 && isAfter(event, process.calls[call].event))
                call = -1;
            while (!wrappers.empty() && isAfter(event, wrappers.back().first))
                wrappers.pop_back();
            const auto [wrapper, scope] =
                wrappers.empty() ? std::pair<const Event *, quint32>() : wrappers.back();

            if (call >= 0)
                ++process.calls[call].insideCount;
            if (m_hasModules && event->correlation != 0 && traits.kind == Kind::Autograd)
                process.numberedBackward.push_back(event);
            else if (m_hasModules && event->correlation != 0 && traits.kind != Kind::Launch
                     && !traits.isBackward)
                process.numberedForward.emplace_back(event, scope);
            if (traits.kind == Kind::Step) {
                process.steps.push_back(event);
            } else if (traits.kind == Kind::Iteration) {
                process.iterations.push_back(event);
            } else if (traits.kind == Kind::Launch) {
                if (event->correlation != 0)
                    m_launches.push_back(
                        {event, wrapper, event->correlation, scope, processIndex, call});
            } else if (call >= 0) {
                continue;
            } else if (traits.kind == operatorKind) {
                call = int(process.calls.size());
                process.calls.push_back({.event = event,
                                         .startNs = event->startNs,
                                         .firstInside = &event + 1,
                                         .scope = scope,
                                         .moduleCall = moduleCall()});
            } else if (traits.kind != Kind::Operator && wrappers.size() < deepestScope) {
                wrappers.emplace_back(event, scopeInside(scope, event));
                if (!process.firstCompiled
                    && m_recording.signatureOf(*event).name == u"CompiledFunction")
                    process.firstCompiled = event;
            }
        }
    }

    // Only without a launch, since from 2022 to 2024 the external id merely repeats the
    // correlation.
    std::optional<std::pair<int, quint32>> callByExternalId(const Event &work)
    {
        if (work.externalId == 0 || work.externalId == work.correlation)
            return std::nullopt;
        if (!std::exchange(m_hasOperatorIndex, true)) {
            for (const Event &event : m_recording.events) {
                if (traitsOf(&event).kind == Kind::Operator)
                    m_operatorsById.insert(event.externalId, &event);
            }
            for (int process = 0; process < std::ssize(m_found.processes); ++process) {
                const std::vector<Call> &calls = m_found.processes[process].calls;
                for (quint32 call = 0; call < calls.size(); ++call) {
                    if (calls[call].origin == Call::Operator)
                        m_callsByStart.insert(
                            {m_recording.signatureOf(*calls[call].event).lane, calls[call].startNs},
                            {process, call});
                }
            }
        }
        const Event *owner = m_operatorsById.value(work.externalId);
        if (!owner)
            return std::nullopt;
        auto enclosing =
            m_callsByStart.upperBound({m_recording.signatureOf(*owner).lane, owner->startNs});
        return enclosing == m_callsByStart.begin() ? std::nullopt : std::optional(*--enclosing);
    }

    void attributeGpuWork()
    {
        LaunchIndex index(m_recording, m_traits, m_launches);
        for (const Event &work : m_recording.events) {
            if (!traitsOf(&work).isOnGpu())
                continue;
            if (Launch *launch = index.launchOf(work)) {
                launch->hasWork = true;
                Process &process = m_found.processes[launch->process];
                if (launch->call < 0)
                    process.calls.push_back(callWithoutOperator(work, *launch));
                process.gpuWork.emplace_back(
                    launch->call < 0 ? process.calls.size() - 1 : launch->call, &work);
            } else if (const auto owner = callByExternalId(work)) {
                m_found.processes[owner->first].gpuWork.emplace_back(owner->second, &work);
            } else {
                m_found.unlaunched.push_back(&work);
            }
        }
        keepUnlaunchedWork();
        for (const Launch &launch : m_launches) {
            if (!traitsOf(launch.event).launchesKernels)
                continue;
            Process &process = m_found.processes[launch.process];
            process.kernelLaunchesNs.push_back(launch.event->startNs);
            if (!launch.hasWork)
                process.lostLaunchesNs.push_back(launch.event->startNs);
        }
    }

    Call callWithoutOperator(const Event &work, const Launch &launch) const
    {
        const bool hasOwner =
            m_recording.signatureOf(*launch.event).name.contains(u"GraphLaunch")
            || (launch.wrapper && traitsOf(launch.wrapper).kind != Kind::Annotation
                && traitsOf(launch.wrapper).kind != Kind::Module);
        return {.event = &work,
                .startNs = launch.event->startNs,
                .scope = launch.scope,
                .origin = hasOwner ? Call::Bare : Call::Unattributed};
    }

    // Without steps it cannot distort them; and if nothing has a launch, it is all that there is.
    void keepUnlaunchedWork()
    {
        auto &processes = m_found.processes;
        const bool hasLaunchedSteps = std::ranges::any_of(processes, [](const Process &process) {
            return (!process.steps.empty() || process.iterations.size() > 1)
                   && !process.gpuWork.empty();
        });
        if (hasLaunchedSteps || m_found.unlaunched.empty())
            return;
        Process &process = processes.empty() ? processes.emplace_back() : processes.front();
        for (const Event *work : std::exchange(m_found.unlaunched, {})) {
            process.gpuWork.emplace_back(process.calls.size(), work);
            process.calls.push_back(
                {.event = work, .startNs = work->startNs, .origin = Call::Unattributed});
        }
    }

    static void sortByTime(Process &process)
    {
        std::ranges::sort(process.steps, {}, &Event::startNs);
        std::ranges::sort(process.iterations, {}, &Event::startNs);
        if (!std::ranges::is_sorted(process.calls, {}, &Call::startNs)) {
            std::vector<quint32> order(process.calls.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, {},
                                     [&](quint32 call) { return process.calls[call].startNs; });
            std::vector<quint32> positions(order.size());
            std::vector<Call> sorted;
            sorted.reserve(order.size());
            for (const quint32 call : order) {
                positions[call] = quint32(sorted.size());
                sorted.push_back(process.calls[call]);
            }
            process.calls = std::move(sorted);
            for (auto &work : process.gpuWork)
                work.first = positions[work.first];
        }
        const auto callOf = [](const auto &work) { return work.first; };
        if (!std::ranges::is_sorted(process.gpuWork, {}, callOf))
            std::ranges::stable_sort(process.gpuWork, {}, callOf);
    }

    const Trace::Recording &m_recording;
    const std::vector<Traits> &m_traits;
    bool m_hasModules;
    Calls m_found;
    std::vector<Launch> m_launches;

    QHash<std::pair<quint32, quint32>, quint32> m_scopes; // By the outer scope and a signature.
    bool m_hasOperatorIndex = false;
    QHash<quint32, const Event *> m_operatorsById;
    QMap<std::pair<int, qint64>, std::pair<int, quint32>> m_callsByStart; // By lane and time.
};

} // namespace

Calls findCalls(const Trace::Recording &recording, const std::vector<Traits> &traits)
{
    return CallFinder(recording, traits).find();
}

} // namespace Layerscope::PyTorch
