#include "launches.h"

#include "tracedrun.h"

namespace Layerscope::Nsys {

StepRanges::StepRanges(const Export &recording, const Process &process, const QString &named)
    : isStep(recording.ranges.size())
{
    QStringList groups;
    for (const RangeName &range : recording.ranges) {
        if (named.isEmpty())
            groups += range.stepGroup();
        else
            groups += withoutNumbers(range.name) == withoutNumbers(named) ? named : QString();
    }
    // Of several loops, or loops within each other, the one that covers most time.
    QMap<std::pair<QString, qint64>, double> lengthsS;
    for (const auto &[id, own] : process.threads) {
        for (const HostEvent &range : own.ranges) {
            if (!groups[range.name].isEmpty())
                lengthsS[{groups[range.name], id}] += range.span.seconds();
        }
    }
    if (lengthsS.isEmpty())
        return;
    std::tie(group, thread) = lengthsS.key(std::ranges::max(lengthsS.values()));
    for (const HostEvent &range : process.threads.at(thread).ranges) {
        const QString &name = recording.ranges[range.name].name;
        isStep[range.name] = groups[range.name] == group;
        if (isStep[range.name])
            marks.push_back({.name = name,
                             .kind = servingStepKind(name).value_or(StepKind::Plain),
                             .span = range.span,
                             .isBlockingCall = name.startsWith(u"ExecutionContext::execute")});
    }
    marks = withoutOverlaps(std::move(marks));
}

Launches::Launches(const Export &recording, const Process &process, const StepRanges &steps)
    : m_recording(recording)
    , m_steps(steps)
{
    for (const auto &[id, thread] : process.threads)
        addThread(thread);
    if (!std::ranges::is_sorted(m_launches, {}, &Launch::correlation))
        std::ranges::stable_sort(m_launches, {}, &Launch::correlation);
}

const Launches::Launch *Launches::find(quint32 correlation) const
{
    const auto found = std::ranges::lower_bound(m_launches, correlation, {}, &Launch::correlation);
    return correlation == 0 || found == m_launches.end() || found->correlation != correlation
               ? nullptr
               : &*found;
}

void Launches::addThread(const Thread &thread)
{
    struct Open
    {
        qint64 endNs;
        quint32 scope;
        qint64 layerCall;
    };
    std::vector<Open> open = {{std::numeric_limits<qint64>::max(), 0, -1}};
    const auto advanceTo = [&](qint64 timeNs) {
        while (open.back().endNs <= timeNs)
            open.pop_back();
    };
    auto range = thread.ranges.begin();
    for (const HostEvent &call : thread.calls) {
        for (; range != thread.ranges.end() && range->span.startNs <= call.span.startNs; ++range) {
            if (range->span.endNs <= call.span.startNs)
                continue;
            advanceTo(range->span.startNs);
            const Open outer = open.back();
            const quint32 scope = scopeWithin(outer.scope, range->name);
            const bool startsLayer = m_scopes[scope].layer && !m_scopes[outer.scope].layer;
            open.push_back(
                {range->span.endNs, scope, startsLayer ? m_layerCalls++ : outer.layerCall});
        }
        advanceTo(call.span.startNs);
        m_launches.push_back(
            {call.span.startNs, call.correlation, open.back().scope, open.back().layerCall});
    }
}

quint32 Launches::scopeWithin(quint32 outer, quint32 range)
{
    // A step's own name, and whatever is around it, would make each step's layers new ones.
    if (m_steps.isStep[range])
        return 0;
    if (m_scopes[outer].layer)
        return outer;
    const auto known = m_innerScopes.constFind({outer, range});
    if (known != m_innerScopes.cend())
        return *known;
    constexpr qsizetype longestPath = 2000;
    const RangeName &name = m_recording.ranges[range];
    Scope scope = m_scopes[outer];
    scope.isBackward = scope.isBackward || name.isBackward;
    if (name.kind == RangeName::Kind::Operator || name.kind == RangeName::Kind::EngineLayer)
        scope.layer = &name;
    else if (!name.name.startsWith(u"autograd::engine::") && scope.module.size() < longestPath)
        scope.module += (scope.module.isEmpty() ? "" : "/") + name.name;
    m_scopes.push_back(scope);
    return m_innerScopes[{outer, range}] = quint32(m_scopes.size() - 1);
}

} // namespace Layerscope::Nsys
