#pragma once

#include "quantity.h"
#include "timelineevent.h"

#include <QString>

#include <vector>

namespace Layerscope {

// Neighbouring events of one row, taken as one.
struct EventBundle
{
    TimeSpan span;
    qint64 busyNs = 0;
    quint32 leading = 0; // The position in the lane of the longest; of a counter, the highest.
    quint32 count = 1;
};

// The events of one thread, stream or counter.
struct Lane
{
    // In the order in which they are drawn.
    enum class Kind : quint8 { Idle, Stream, Counter, Thread, Python };

    // Events that do not overlap. Those inside others, or crossing them, lie in further rows.
    struct Row
    {
        std::vector<quint32> positions;
        std::vector<std::vector<EventBundle>> levels; // Each bundles those of the one before.
    };
    static constexpr size_t bundleSize = 16;

    Kind kind = Kind::Thread;
    QString name;
    QString gpu; // Of a stream, or of idle time.
    std::vector<TimelineEvent> events; // By start, and the longer first.
    std::vector<double> values; // Of a counter, one per event.
    Unit unit = Unit::Number; // Of those.
    std::vector<Row> rows;
    quint32 firstId = 0;
    int stacked = 0; // The place of its run, where several are on one clock.

    // Unlike its name, it tells a thread from that thread's Python frames.
    QString title() const;
    EventId idAt(size_t position) const { return EventId(firstId + position); }
    void arrangeRows();

    // Calls `take` with the row's events in the window, in order. Those that together last no
    // longer than `grainNs` may come as one, so the work is bounded by the window's grains.
    template<typename Take>
    void visit(const Row &row, TimeSpan window, qint64 grainNs, const Take &take) const
    {
        visitLevel(row, int(row.levels.size()) - 1, 0, window, grainNs, take);
    }

private:
    EventBundle bundleOf(quint32 position) const
    {
        return {events[position].span(), events[position].durationNs, position};
    }
    void addLevel(Row &row) const;

    // Level -1 is the events themselves.
    template<typename Take>
    void visitLevel(const Row &row, int level, size_t first, TimeSpan window, qint64 grainNs,
                    const Take &take) const
    {
        const size_t size = level < 0 ? row.positions.size() : row.levels[level].size();
        for (size_t index = first; index < std::min(first + bundleSize, size); ++index) {
            const EventBundle bundle =
                level < 0 ? bundleOf(row.positions[index]) : row.levels[level][index];
            if (bundle.span.startNs > window.endNs)
                return;
            if (bundle.span.endNs < window.startNs)
                continue;
            if (level < 0 || bundle.span.lengthNs() <= grainNs)
                take(bundle);
            else
                visitLevel(row, level - 1, index * bundleSize, window, grainNs, take);
        }
    }
};

} // namespace Layerscope
