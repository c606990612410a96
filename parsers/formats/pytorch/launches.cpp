#include "launches.h"

namespace Layerscope::PyTorch {

using Trace::Event;

LaunchIndex::LaunchIndex(const Trace::Recording &recording, const std::vector<Traits> &traits,
                         std::vector<Launch> &launches)
    : m_recording(recording)
    , m_search(launches)
{
    if (!std::ranges::is_sorted(launches, {}, &Launch::correlation))
        std::ranges::stable_sort(launches, {}, &Launch::correlation);
    const auto collide = [](const Launch &a, const Launch &b) {
        return a.correlation == b.correlation && a.process != b.process;
    };
    if (std::ranges::adjacent_find(launches, collide) != launches.end())
        learnRanks(traits);
}

Launch *LaunchIndex::launchOf(const Event &work)
{
    const std::span<Launch> same = m_search.find(work.correlation);
    if (same.size() < 2)
        return same.empty() ? nullptr : &same.front();
    // Failing all else, a rank's events stand together in the file.
    const auto doubts = [&](const Launch &launch) {
        return std::tuple(
            launch.event->externalId != work.externalId,
            !m_users.contains({m_recording.signatureOf(work).process, launch.process}),
            launch.event->startNs > work.startNs,
            std::abs(m_positions.value(launch.event) - m_positions.value(&work)));
    };
    return &*std::ranges::min_element(same, {}, doubts);
}

// Whose GPU is whose shows in the work that only one launch fits, and else in the file's order.
void LaunchIndex::learnRanks(const std::vector<Traits> &traits)
{
    QList<QString> gpus;
    QList<int> processes;
    for (const Event &event : m_recording.events) {
        const Traits &own = traits[event.signature];
        if (own.kind == Kind::Launch || own.isOnGpu())
            m_positions.insert(&event, m_positions.size());
        if (!own.isOnGpu())
            continue;
        const QString &gpu = m_recording.signatureOf(event).process;
        if (!gpus.contains(gpu))
            gpus += gpu;
        const Launch *only = nullptr;
        int fitting = 0;
        for (const Launch &launch : m_search.find(event.correlation)) {
            if (!processes.contains(launch.process))
                processes += launch.process;
            if (launch.event->startNs <= event.startNs) {
                only = &launch;
                ++fitting;
            }
        }
        if (fitting == 1)
            m_users.insert({gpu, only->process});
    }
    std::ranges::sort(processes);
    if (m_users.isEmpty() && gpus.size() == processes.size()) {
        for (qsizetype rank = 0; rank < gpus.size(); ++rank)
            m_users.insert({gpus[rank], processes[rank]});
    }
}

} // namespace Layerscope::PyTorch
