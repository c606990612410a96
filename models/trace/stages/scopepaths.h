#pragma once

#include "calls.h"
#include "stepchoice.h"

namespace Layerscope {

// The path of ranges and modules under which a call's layer is listed.
class ScopePaths
{
public:
    ScopePaths(const Timeline &timeline, const Calls &calls, const StepChoice &steps);

    const QString &pathOf(quint32 scope);
    // A call of the backward pass goes under the modules of its forward operator.
    QString pathOf(const Call &call);
    // Empty outside any.
    QString moduleOf(quint32 scope) const;

private:
    QString nameOf(quint32 label) const;
    quint32 forwardScopeOf(const Call &call) const;

    const Timeline &m_timeline;
    const Calls &m_calls;
    QString m_stepName;
    std::vector<std::optional<QString>> m_paths;
    std::vector<bool> m_isOfOneStep;
    QHash<quint32, quint32> m_forwardScopes; // By module.
    std::span<const Edge> m_backwardEdges;
};

} // namespace Layerscope
