#pragma once

#include "timelinebuilder.h"
#include "trace.h"

#include <QHash>

namespace Layerscope::Chrome {

// The timeline of a trace that says nothing of GPUs or steps: its threads and its counters.
class ChromeTimeline
{
public:
    // From an event of phase C, each of whose arguments is one counter.
    void addCounters(const Json &event, qint64 timeNs, quint32 line);
    void finish(const Trace::Recording &recording, const QHash<QString, int> &layersByName,
                bool keepsEvents, Run &run) &&;

private:
    void addThreads(const Trace::Recording &recording, const QHash<QString, int> &layersByName);

    TimelineBuilder m_builder;
    QHash<std::pair<QString, QString>, size_t> m_counters; // By process and name.
};

} // namespace Layerscope::Chrome
