#pragma once

#include <QtGlobal>

#include <algorithm>
#include <memory>
#include <vector>

namespace Layerscope {

// An event's number in its timeline.
enum class EventId : quint32 { None = 0xFFFFFFFF };

// A half-open stretch of a trace's clock. Whole nanoseconds, since rounding invents idle time.
struct TimeSpan
{
    qint64 startNs = 0;
    qint64 endNs = 0;

    qint64 lengthNs() const { return std::max<qint64>(endNs - startNs, 0); }
    double seconds() const { return double(lengthNs()) / 1e9; }
    bool isEmpty() const { return endNs <= startNs; }
    TimeSpan within(TimeSpan other) const
    {
        return {std::max(startNs, other.startNs), std::min(endNs, other.endNs)};
    }
    // The shortest span that holds both.
    TimeSpan united(TimeSpan other) const
    {
        return {std::min(startNs, other.startNs), std::max(endNs, other.endNs)};
    }

    bool operator==(const TimeSpan &) const = default;
};

struct Timeline;

// A place on a timeline: a span, and the event there if it is known.
struct Moment
{
    Moment(TimeSpan span, EventId event = EventId::None,
           std::shared_ptr<const Timeline> timeline = {})
        : span(span)
        , event(event)
        , timeline(std::move(timeline))
    {}

    TimeSpan span;
    EventId event;
    std::shared_ptr<const Timeline> timeline; // That the event is of, which may hold several runs.
    // The events that it is one of, such as those of a query, in order. May be null.
    std::shared_ptr<const std::vector<EventId>> fellows;

    bool operator==(const Moment &) const = default;
};

} // namespace Layerscope
