#include "forwardmodules.h"

namespace Layerscope::PyTorch {
namespace {

std::pair<quint32, qint64> numberAndTime(const std::pair<const Trace::Event *, quint32> &forward)
{
    return {forward.first->correlation, forward.first->startNs};
}

} // namespace

ForwardModules::ForwardModules(const Calls &calls, const Process &process)
    : m_scopes(calls.scopes)
    , m_forward(process.numberedForward)
    , m_backward(process.numberedBackward)
{
    std::ranges::sort(m_forward, {}, numberAndTime);
    std::ranges::stable_sort(m_backward, {}, &Trace::Event::startNs);
    for (const Scope &scope : m_scopes) {
        if (!scope.isBackward && !scope.module.isEmpty() && !m_paths.contains(scope.module))
            m_paths.insert(scope.module, scope.path);
    }
}

QString ForwardModules::pathOf(const Call &call) const
{
    // A checkpoint calls its modules again.
    const Scope &scope = m_scopes[call.scope];
    const auto next =
        std::ranges::upper_bound(m_backward, call.startNs, {}, &Trace::Event::startNs);
    if (!scope.module.isEmpty() || next == m_backward.begin()
        || call.startNs > (*(next - 1))->endNs())
        return m_paths.value(scope.module);

    // Operators that need no gradient share their number with the next, which makes the node.
    const Trace::Event &node = **(next - 1);
    const auto after = std::ranges::upper_bound(
        m_forward, std::pair(node.correlation, node.startNs), {}, numberAndTime);
    if (after == m_forward.begin() || (after - 1)->first->correlation != node.correlation)
        return {};
    return m_paths.value(m_scopes[(after - 1)->second].module);
}

} // namespace Layerscope::PyTorch
