#pragma once

#include "timespan.h"

namespace Layerscope {

struct TimelineEvent
{
    qint64 startNs = 0;
    qint64 durationNs = 0;
    quint32 label = 0;
    qint32 layer = -1; // In the timeline's run.
    EventId link = EventId::None; // GPU work's launch; a launch's first work.
    quint32 line = 0;

    qint64 endNs() const { return startNs + durationNs; }
    TimeSpan span() const { return {startNs, endNs()}; }
    // A clock that counts whole microseconds makes a short event start as its parent ends.
    bool startsAfter(qint64 endNs) const
    {
        return startNs > endNs || (startNs == endNs && durationNs > 0);
    }
};
static_assert(sizeof(TimelineEvent) == 32);

// An allocation, or with negative bytes a release.
struct MemoryEvent
{
    static constexpr qint64 unknown = -1;

    qint64 timeNs = 0;
    qint64 bytes = 0;
    qint64 address = unknown;
    qint64 allocatedBytes = unknown; // The allocator's totals after it.
    qint64 reservedBytes = unknown;
    int lane = -1; // Of its thread.
    quint32 line = 0;
    bool hasFailed = false; // There was no room, so nothing was allocated.
};

} // namespace Layerscope
