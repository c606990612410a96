#include "memoryevents.h"

namespace Layerscope::PyTorch {
namespace {

QString deviceOf(const Json &arguments)
{
    static const QHash<qint64, QString> types = {{1, "cuda"}, {6, "hip"}, {12, "xpu"}, {13, "mps"}};
    const qint64 type = arguments["Device Type"].integer().value_or(0);
    return type == 0 ? "cpu"
                     : types.value(type, QString("type%1").arg(type)) + ':'
                           + arguments["Device Id"].text();
}

} // namespace

void MemoryEvents::take(const Json &event, qint64 timeNs, quint32 line)
{
    const Json arguments = event["args"];
    const auto bytes = arguments["Bytes"].integer();
    const bool hasFailed = event["name"].utf8() == "[OutOfMemory]" && bytes > 0;
    if ((event["name"].utf8() != "[memory]" && !hasFailed) || !bytes)
        return;
    const std::pair thread(event["pid"].text(), event["tid"].text());
    const int lane = m_threadNumbers.value(thread, int(m_threads.size()));
    if (lane == m_threads.size()) {
        m_threadNumbers[thread] = lane;
        m_threads += thread;
    }
    const auto known = [&](const char *key) {
        return std::max(arguments[key].integer().value_or(MemoryEvent::unknown),
                        MemoryEvent::unknown);
    };
    m_events[{thread.first, deviceOf(arguments)}].push_back(
        {timeNs, *bytes, arguments["Addr"].integer().value_or(MemoryEvent::unknown),
         known("Total Allocated"), known("Total Reserved"), lane, line, hasFailed});
}

void MemoryEvents::moveTo(TraceBuilder &builder, const QString &process,
                          const Trace::Recording &recording, const QHash<int, LaneId> &lanes,
                          const Metadata &metadata)
{
    std::vector<int> laneOfThread;
    for (const auto &thread : std::as_const(m_threads)) {
        const auto lane = lanes.constFind(recording.laneNumbers.value(thread, -1));
        laneOfThread.push_back(lane == lanes.cend() ? -1 : int(*lane));
    }
    for (auto [key, events] : m_events.asKeyValueRange()) {
        if (key.first != process)
            continue;
        for (MemoryEvent &event : events)
            event.lane = laneOfThread[event.lane];
        const QString number = key.second.section(u':', 1);
        builder.addMemory(key.second,
                          number.isEmpty() ? std::nullopt : metadata.gpu(number).capacityBytes,
                          std::exchange(events, {}));
    }
}

} // namespace Layerscope::PyTorch
