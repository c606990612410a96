#pragma once

#include "timeline.h"
#include "tracebuilder.h"

#include <QHash>

namespace Layerscope {

// A trace as its parser left it. Until linkEvents() has run, an event's `link` and `layer` hold the
// ids that the functions below give, so that a trace of millions of events is not stored twice.
struct TraceDraft
{
    struct Memory
    {
        QString device;
        std::optional<double> capacityBytes;
        std::vector<MemoryEvent> events; // In order.
    };

    struct GraphNode
    {
        qint64 id = 0;
        LaneId thread{};
        qint64 madeNs = 0;
    };

    Timeline timeline;
    TraceFacts facts;
    std::vector<Wait> waits;
    std::vector<GraphNode> graphNodes;
    std::vector<std::pair<QString, TimeSpan>> deviceSteps;
    std::vector<Memory> memory;
    QHash<std::pair<QString, QString>, LaneId> streams;
};

// Of a call of the GPU's API or of GPU work. Other events have their sequence number here.
inline quint32 correlationOf(const TimelineEvent &unlinked)
{
    return quint32(unlinked.link);
}

inline quint32 operatorIdOf(const TimelineEvent &unlinked)
{
    return quint32(unlinked.layer);
}

} // namespace Layerscope
