#include "scopepaths.h"

namespace Layerscope {
namespace {

QString joinedPath(const QString &outer, const QString &inner)
{
    return outer.isEmpty() || inner.isEmpty() ? outer + inner : outer + '/' + inner;
}

} // namespace

ScopePaths::ScopePaths(const Timeline &timeline, const Calls &calls, const StepChoice &steps)
    : m_timeline(timeline)
    , m_calls(calls)
    , m_stepName(withoutNumbers(steps.rangeName))
    , m_paths(calls.scopes.size())
    , m_isOfOneStep(calls.scopes.size())
    , m_backwardEdges(timeline.edges.begin(),
                      std::ranges::find_if(timeline.edges, [](const Edge &edge) {
                          return edge.kind != Edge::Kind::Backward;
                      }))
{
    for (quint32 index = 0; index < calls.scopes.size(); ++index) {
        const Scope &scope = calls.scopes[index];
        if (!scope.isBackward && scope.module != Scope::none
            && !m_forwardScopes.contains(scope.module))
            m_forwardScopes.insert(scope.module, index);
    }
    if (steps.samples < 2)
        return;
    constexpr qint32 several = -2;
    std::vector<qint32> stepOfScope(calls.scopes.size(), -1);
    const auto note = [&](quint32 scope, qint32 step) {
        if (step != -1)
            stepOfScope[scope] =
                stepOfScope[scope] == -1 || stepOfScope[scope] == step ? step : several;
    };
    for (const Call &call : calls.all)
        note(call.scope, call.step);
    for (auto scope = quint32(calls.scopes.size() - 1); scope > 0; --scope) {
        note(calls.scopes[scope].parent, stepOfScope[scope]);
        m_isOfOneStep[scope] = stepOfScope[scope] != several;
    }
}

QString ScopePaths::nameOf(quint32 label) const
{
    return QString(m_timeline.labels[label].nameInPath()).replace(u'/', u'∕');
}

QString ScopePaths::moduleOf(quint32 scope) const
{
    const quint32 module = m_calls.scopes[scope].module;
    return module == Scope::none ? QString() : nameOf(module);
}

const QString &ScopePaths::pathOf(quint32 scope)
{
    std::optional<QString> &path = m_paths[scope];
    if (path || scope == 0)
        return path ? *path : path.emplace();
    const Scope &own = m_calls.scopes[scope];
    const QString &outer = pathOf(own.parent);
    if (own.label == Scope::none)
        return path.emplace(outer);
    const EventLabel &label = m_timeline.labels[own.label];
    // The engine's range around a node has the node's name already.
    if (label.nesting == Nesting::CompiledRegion
        || (label.isBackward && m_calls.scopes[own.parent].isInNode))
        return path.emplace(outer);
    // A step's name, or a number that counts the steps, would make each step's layers new ones.
    if (!m_stepName.isEmpty() && withoutNumbers(label.name) == m_stepName)
        return path.emplace();
    const bool countsSteps =
        label.nesting == Nesting::Range && m_isOfOneStep[scope] && !m_isOfOneStep[own.parent];
    return path.emplace(
        joinedPath(outer, countsSteps ? withoutNumbers(nameOf(own.label)) : nameOf(own.label)));
}

quint32 ScopePaths::forwardScopeOf(const Call &call) const
{
    // A checkpoint calls its modules again.
    if (const quint32 module = m_calls.scopes[call.scope].module; module != Scope::none)
        return m_forwardScopes.value(module);
    const Lane &lane = m_timeline.lanes[call.lane];
    const auto next = std::ranges::upper_bound(
        m_backwardEdges, lane.idAt(call.event - lane.events.data()), {}, &Edge::to);
    if (next == m_backwardEdges.begin())
        return 0;
    const Edge &edge = *(next - 1);
    if (quint32(edge.to) < lane.firstId || call.startNs > m_timeline.event(edge.to).endNs())
        return 0;
    const quint32 forward =
        m_calls.scopeAt(m_timeline.laneIndexOf(edge.from), m_timeline.event(edge.from).startNs);
    return m_forwardScopes.value(m_calls.scopes[forward].module);
}

QString ScopePaths::pathOf(const Call &call)
{
    const std::vector<Scope> &scopes = m_calls.scopes;
    const quint32 forward = scopes[call.scope].isInNode ? forwardScopeOf(call) : 0;
    if (forward == 0)
        return pathOf(call.scope);
    quint32 aroundNode = call.scope;
    while (scopes[aroundNode].isInNode)
        aroundNode = scopes[aroundNode].parent;
    quint32 aroundModules = forward;
    while (scopes[aroundModules].module != Scope::none)
        aroundModules = scopes[aroundModules].parent;
    const qsizetype skipped = pathOf(aroundModules).size();
    return joinedPath(pathOf(aroundNode), pathOf(forward).mid(skipped == 0 ? 0 : skipped + 1));
}

} // namespace Layerscope
