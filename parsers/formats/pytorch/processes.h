#pragma once

#include "categories.h"

namespace Layerscope::PyTorch {

// Tells the processes of a file apart. A GPU's events do not name theirs, and the ranks of a merged
// file even repeat each other's correlations.
class Processes
{
public:
    Processes(const Trace::Recording &recording, const std::vector<Category> &categories);

    const QStringList &ids() const { return m_ids; }
    // `position` is the event's place in the recording.
    int numberOf(const Trace::Event &event, size_t position) const
    {
        return m_ofEvent.empty() ? m_ofSignature[event.signature] : m_ofEvent[position];
    }

private:
    QStringList m_ids;
    std::vector<int> m_ofSignature;
    std::vector<int> m_ofEvent; // Empty if there is only one process.
};

} // namespace Layerscope::PyTorch
