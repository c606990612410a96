#pragma once

#include "calls.h"

#include <QHash>

namespace Layerscope::PyTorch {

// Finds the module that a backward call belongs to.
class ForwardModules
{
public:
    ForwardModules(const Calls &calls, const Process &process);

    // The module's path in the forward pass. Empty if it is not known.
    QString pathOf(const Call &call) const;

private:
    const std::vector<Scope> &m_scopes;
    std::vector<std::pair<const Trace::Event *, quint32>> m_forward; // By number, and then time.
    std::vector<const Trace::Event *> m_backward; // By time.
    QHash<QString, QString> m_paths; // By the module's name.
};

} // namespace Layerscope::PyTorch
