#pragma once

#include "correlationsearch.h"
#include "eventkind.h"

#include <QHash>
#include <QSet>

#include <span>

namespace Layerscope::PyTorch {

// A call of the GPU's API, and where it was made.
struct Launch
{
    const Trace::Event *event;
    const Trace::Event *wrapper; // The innermost range around it, if no operator is.
    quint32 correlation;
    quint32 scope;
    int process;
    int call; // -1 if no operator encloses it.
    bool hasWork = false;
};

// Finds the launch of GPU work by its correlation, also where merged ranks repeat those.
class LaunchIndex
{
public:
    // Sorts the launches.
    LaunchIndex(const Trace::Recording &recording, const std::vector<Traits> &traits,
                std::vector<Launch> &launches);

    Launch *launchOf(const Trace::Event &work);

private:
    void learnRanks(const std::vector<Traits> &traits);

    const Trace::Recording &m_recording;
    CorrelationSearch<Launch> m_search;
    // These are filled only if correlations repeat between processes.
    QHash<const Trace::Event *, qint64> m_positions; // In the file.
    QSet<std::pair<QString, int>> m_users; // A GPU, and a process that surely uses it.
};

} // namespace Layerscope::PyTorch
