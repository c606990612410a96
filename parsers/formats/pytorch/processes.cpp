#include "processes.h"

namespace Layerscope::PyTorch {
namespace {

struct ApiCall
{
    const Trace::Event *event;
    qint64 position;
    int process;
};

using CallsByCorrelation = QHash<quint32, QVarLengthArray<ApiCall, 1>>;
using GpuUsers = QSet<std::pair<QString, int>>; // A GPU, and a process that surely uses it.

// Whose GPU is whose shows in the work that only one call fits, and else in the file's order.
GpuUsers findGpuUsers(const Trace::Recording &recording, const std::vector<Category> &categories,
                      const CallsByCorrelation &calls)
{
    GpuUsers users;
    QStringList gpus;
    QSet<int> launching;
    for (const Trace::Event &work : recording.events) {
        if (!isUnderGpu(categories[work.signature]))
            continue;
        const QString &gpu = recording.signatureOf(work).process;
        if (!gpus.contains(gpu))
            gpus += gpu;
        QVarLengthArray<int> fitting;
        for (const ApiCall &call : calls.value(work.correlation)) {
            launching.insert(call.process);
            if (call.event->startNs <= work.startNs)
                fitting += call.process;
        }
        if (fitting.size() == 1)
            users.insert({gpu, fitting.first()});
    }
    QList<int> processes = launching.values();
    std::ranges::sort(processes);
    if (users.isEmpty() && gpus.size() == processes.size()) {
        for (qsizetype rank = 0; rank < gpus.size(); ++rank)
            users.insert({gpus[rank], processes[rank]});
    }
    return users;
}

} // namespace

Processes::Processes(const Trace::Recording &recording, const std::vector<Category> &categories)
    : m_ofSignature(categories.size())
{
    QHash<QString, int> numbers;
    for (size_t index = 0; index < categories.size(); ++index) {
        // The older exporter lists the GPU as a process of its own.
        if (isUnderGpu(categories[index]) || categories[index] == Category::OldGpuRange)
            continue;
        const QString &id = recording.signatures[index].process;
        m_ofSignature[index] = *numbers.insert(id, numbers.value(id, int(m_ids.size())));
        if (m_ofSignature[index] == m_ids.size())
            m_ids += id;
    }
    if (m_ids.size() < 2) {
        m_ids.resize(1);
        return;
    }

    CallsByCorrelation calls;
    QHash<int, int> ofLane; // Work without a launch goes with the rest of its stream.
    int firstLaunching = 0;
    for (const Trace::Event &event : recording.events) {
        const int process = m_ofSignature[event.signature];
        if (categories[event.signature] == Category::ApiCall && event.correlation != 0) {
            firstLaunching = calls.isEmpty() ? process : firstLaunching;
            calls[event.correlation] += ApiCall{&event, std::ssize(m_ofEvent), process};
        }
        m_ofEvent.push_back(isUnderGpu(categories[event.signature]) ? -1 : process);
    }
    const GpuUsers users = findGpuUsers(recording, categories, calls);
    for (qint64 position = 0; position < std::ssize(m_ofEvent); ++position) {
        const Trace::Event &work = recording.events[position];
        const auto same = calls.constFind(work.correlation);
        if (m_ofEvent[position] >= 0 || same == calls.cend())
            continue;
        const Trace::Signature &signature = recording.signatureOf(work);
        // Failing all else, a rank's events stand together in the file.
        const auto doubts = [&](const ApiCall &call) {
            return std::tuple(call.event->externalId != work.externalId,
                              !users.contains({signature.process, call.process}),
                              call.event->startNs > work.startNs,
                              std::abs(call.position - position));
        };
        ofLane[signature.lane] = m_ofEvent[position] = std::ranges::min(*same, {}, doubts).process;
    }
    for (size_t position = 0; position < m_ofEvent.size(); ++position) {
        if (m_ofEvent[position] < 0)
            m_ofEvent[position] = ofLane.value(
                recording.signatureOf(recording.events[position]).lane, firstLaunching);
    }
}

} // namespace Layerscope::PyTorch
