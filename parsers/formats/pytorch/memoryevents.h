#pragma once

#include "metadata.h"
#include "trace.h"
#include "tracebuilder.h"

namespace Layerscope::PyTorch {

// Collects the "[memory]" and "[OutOfMemory]" events that profile_memory writes.
class MemoryEvents
{
public:
    void take(const Json &event, qint64 timeNs, quint32 line);
    // Those of one process, once. `lanes` maps the recording's lanes to the builder's.
    void moveTo(TraceBuilder &builder, const QString &process, const Trace::Recording &recording,
                const QHash<int, LaneId> &lanes, const Metadata &metadata);

private:
    QList<std::pair<QString, QString>> m_threads; // Until they are moved, events refer to these.
    QHash<std::pair<QString, QString>, int> m_threadNumbers;
    QMap<std::pair<QString, QString>, std::vector<MemoryEvent>> m_events; // By process and device.
};

} // namespace Layerscope::PyTorch
