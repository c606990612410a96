#include "threadwalk.h"

#include <QHash>

#include <ranges>

namespace Layerscope {
namespace {

// Each instant goes to the timer that began last, so timers that cross still add up.
void subtractInnerTimers(std::span<Call> threadCalls, const std::vector<quint32> &names)
{
    std::vector<Call *> open;
    QHash<quint32, int> openByName;
    qint64 nowNs = std::numeric_limits<qint64>::min();
    const auto advanceTo = [&](qint64 timeNs) {
        for (; !open.empty(); open.pop_back()) {
            const TimelineEvent &event = *open.back()->event;
            const qint64 untilNs = std::max(std::min(event.endNs(), timeNs), nowNs);
            open.back()->ownNs += untilNs - std::exchange(nowNs, untilNs);
            if (event.endNs() > timeNs)
                break;
            --openByName[names[event.label]];
        }
        nowNs = timeNs;
    };
    for (Call &call : threadCalls) {
        if (call.origin != Call::Timer)
            continue;
        advanceTo(call.startNs);
        call.ownNs = 0;
        call.isRecursive = openByName[names[call.event->label]]++ > 0;
        open.push_back(&call);
    }
    advanceTo(std::numeric_limits<qint64>::max());
}

class ThreadWalk
{
public:
    ThreadWalk(Timeline &timeline, Calls &calls)
        : m_timeline(timeline)
        , m_calls(calls)
    {
        m_calls.scopeChanges.resize(timeline.lanes.size());
        survey();
        // Memory that is reserved and never used costs nothing.
        m_calls.all.reserve(timeline.lanes.empty() ? 0
                                                   : timeline.lanes.back().firstId
                                                         + timeline.lanes.back().events.size());
    }

    void walkAll()
    {
        if (m_mainLane)
            walk(*m_mainLane);
        for (size_t lane = 0; lane < m_timeline.lanes.size(); ++lane) {
            if (m_timeline.lanes[lane].kind == Lane::Kind::Thread && lane != m_mainLane)
                walk(lane);
        }
    }

private:
    struct OpenRange
    {
        const TimelineEvent *event;
        quint32 outerScope;
        quint32 scope = 0;
        qint64 fromNs = 0; // Before that, what is inside it has the outer scope.
        qint64 earliestEndNs = 0; // Of it and the ranges around it.
        quint32 moduleCall = 0;

        quint32 scopeAt(qint64 timeNs) const { return timeNs < fromNs ? outerScope : scope; }
    };

    // The main thread is the one that spends most time in named ranges.
    void survey()
    {
        const bool hasOptimizer = std::ranges::any_of(m_timeline.labels, &EventLabel::isOptimizer);
        qint64 mostNs = 0;
        for (size_t index = 0; index < m_timeline.lanes.size(); ++index) {
            const Lane &lane = m_timeline.lanes[index];
            if (lane.kind != Lane::Kind::Thread)
                continue;
            qint64 coveredNs = 0;
            qint64 untilNs = std::numeric_limits<qint64>::min();
            for (const TimelineEvent &event : lane.events) {
                const EventLabel &label = m_timeline.labelOf(event);
                if (hasOptimizer && label.isBackward)
                    m_backwardStartsNs.push_back(event.startNs);
                if (label.nesting == Nesting::Range && event.startNs >= untilNs) {
                    coveredNs += event.durationNs;
                    untilNs = event.endNs();
                }
            }
            if (coveredNs > mostNs) {
                mostNs = coveredNs;
                m_mainLane = index;
            }
        }
        std::ranges::sort(m_backwardStartsNs);
    }

    quint32 scopeInside(quint32 outer, quint32 label)
    {
        quint32 &known = m_scopes[{outer, label == Scope::none ? label : m_calls.names[label]}];
        if (known != 0)
            return known;
        Scope scope = m_calls.scopes[outer];
        scope.parent = outer;
        scope.label = label;
        if (label == Scope::none) {
            scope.module = Scope::none;
        } else {
            const EventLabel &own = m_timeline.labels[label];
            if (own.nesting == Nesting::Module)
                scope.module = m_calls.names[label];
            scope.isBackward = scope.isBackward || own.isBackward;
            scope.isInNode = scope.isInNode || (own.isBackward && own.nesting != Nesting::Range);
            scope.isOptimizer = scope.isOptimizer || own.isOptimizer;
            scope.isCollective = scope.isCollective || own.isCollective;
        }
        m_calls.scopes.push_back(scope);
        return known = quint32(m_calls.scopes.size() - 1);
    }

    // The autograd thread works for the main thread, which waits in its own ranges meanwhile.
    // Threads that load data do not, and they launch only copies.
    quint32 scopeAround(const TimelineEvent &event)
    {
        if (!m_open.empty())
            return m_open.back().scopeAt(event.startNs);
        const EventLabel &label = m_timeline.labelOf(event);
        if (!m_mainLane || m_lane == m_mainLane || !(label.isBackward || label.startsKernels))
            return 0;
        const quint32 waiting = m_calls.scopeAt(*m_mainLane, event.startNs);
        return waiting == 0 ? 0 : scopeInside(waiting, Scope::none);
    }

    // A closure runs the forward and the backward pass inside the optimizer's step, whose own work
    // follows them.
    qint64 startOfOwnWork(const TimelineEvent &range) const
    {
        const auto next = std::ranges::lower_bound(m_backwardStartsNs, range.endNs());
        return next == m_backwardStartsNs.begin() ? range.startNs
                                                  : std::max(range.startNs, *(next - 1) + 1);
    }

    void open(const TimelineEvent &event)
    {
        const EventLabel &label = m_timeline.labelOf(event);
        OpenRange range{&event, scopeAround(event)};
        range.scope = scopeInside(range.outerScope, event.label);
        range.fromNs = label.isOptimizer ? startOfOwnWork(event) : event.startNs;
        range.earliestEndNs = event.endNs();
        if (!m_open.empty()) {
            range.earliestEndNs = std::min(event.endNs(), m_open.back().earliestEndNs);
            range.moduleCall = m_open.back().moduleCall;
        }
        if (label.nesting == Nesting::Module)
            range.moduleCall = quint32(event.startNs);
        m_open.push_back(range);
    }

    void noteScopeFrom(qint64 timeNs)
    {
        m_calls.scopeChanges[m_lane].emplace_back(
            timeNs, m_open.empty() ? 0 : m_open.back().scopeAt(timeNs));
    }

    // Ranges may cross, so the one that has ended need not be the innermost.
    void closeRangesBefore(const TimelineEvent &event)
    {
        while (!m_open.empty() && event.startsAfter(m_open.back().earliestEndNs)) {
            const qint64 endNs = m_open.back().earliestEndNs;
            std::vector<const TimelineEvent *> crossing;
            for (; !m_open.empty() && m_open.back().earliestEndNs == endNs; m_open.pop_back()) {
                if (m_open.back().event->endNs() > endNs)
                    crossing.push_back(m_open.back().event);
            }
            for (const TimelineEvent *range : std::views::reverse(crossing))
                open(*range);
            noteScopeFrom(endNs);
        }
    }

    Call &addCall(TimelineEvent &event, Call::Origin origin)
    {
        return m_calls.all.emplace_back(
            Call{event.startNs, event.durationNs, &event, quint32(m_lane), 0, scopeAround(event),
                 m_open.empty() ? 0 : m_open.back().moduleCall, 0, 0, -1, origin});
    }

    void walk(size_t laneIndex)
    {
        constexpr size_t deepestScope = 200;
        m_lane = laneIndex;
        Lane &lane = m_timeline.lanes[laneIndex];
        const size_t firstCall = m_calls.all.size();
        for (size_t index = 0; index < lane.events.size(); ++index) {
            TimelineEvent &event = lane.events[index];
            const Nesting nesting = m_timeline.labelOf(event).nesting;
            closeRangesBefore(event);
            if (nesting == Nesting::Operator) {
                Call &call = addCall(event, Call::Operator);
                for (;
                     m_timeline.labelOf(event).layerKey.isEmpty() && index + 1 < lane.events.size()
                     && !lane.events[index + 1].startsAfter(event.endNs());
                     ++index)
                    ++call.inside;
            } else if (nesting == Nesting::Timer) {
                addCall(event, Call::Timer);
            } else if (nesting != Nesting::None && m_open.size() < deepestScope) {
                open(event);
                noteScopeFrom(event.startNs);
            } else if (event.link != EventId::None
                       && m_timeline.event(event.link).link == lane.idAt(index)) {
                addCall(event, Call::Launch);
            }
        }
        closeRangesBefore({.startNs = std::numeric_limits<qint64>::max()});
        subtractInnerTimers(std::span(m_calls.all).subspan(firstCall), m_calls.names);
    }

    Timeline &m_timeline;
    Calls &m_calls;
    std::optional<size_t> m_mainLane;
    std::vector<qint64> m_backwardStartsNs;
    QHash<std::pair<quint32, quint32>, quint32> m_scopes; // By the outer scope and a name.
    size_t m_lane = 0; // That is being walked, as the next is of.
    std::vector<OpenRange> m_open;
};

} // namespace

void walkThreads(Timeline &timeline, Calls &calls)
{
    ThreadWalk(timeline, calls).walkAll();
}

} // namespace Layerscope
