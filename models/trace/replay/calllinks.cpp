#include "hostchains.h"
#include "rankwork.h"

#include <QMultiHash>

#include <map>

namespace Layerscope {
namespace {

using NodeId = ReplayGraph::NodeId;
using Link = ReplayGraph::Link;
using Piece = RankWork::Piece;

constexpr qint64 ownCostNs = 5'000; // Of a call that blocks, and of waking from it.
constexpr qint64 leastBlockedNs = 25'000;
constexpr qint64 clockSlackNs = 20'000; // Between the host's clock and the GPU's.
constexpr size_t usualQueueDepth = 1024; // CUDA's.

// The launches that the GPU has not finished. The driver blocks a launch while they are too many.
class LaunchQueue
{
public:
    LaunchQueue(const ReplayGraph &graph, const RankWork &work)
    {
        for (const Piece &piece : work.byLaunch) {
            const NodeId call = graph.nodes[piece.start].launch;
            if (call == ReplayGraph::none || m_launches.empty() || m_launches.back().call != call)
                m_launches.push_back({call, &piece});
            if (piece.span.endNs > m_launches.back().last->span.endNs)
                m_launches.back().last = &piece;
        }

        std::vector<qint64> endsNs;
        endsNs.reserve(m_launches.size());
        for (const Launch &launch : m_launches)
            endsNs.push_back(launch.last->span.endNs);
        std::ranges::sort(endsNs);
        size_t done = 0;
        for (size_t index = 0; index < m_launches.size(); ++index) {
            Launch &launch = m_launches[index];
            while (done < index && endsNs[done] <= launch.last->launchNs)
                ++done;
            launch.pending = index - done;
            m_deepest = std::max(m_deepest, launch.call == ReplayGraph::none ? 0 : launch.pending);
        }

        std::vector<qint64> lengthsNs;
        for (const auto &[call, last, pending] : m_launches) {
            if (call != ReplayGraph::none && !mayBeFull(pending))
                lengthsNs.push_back(graph.nodes[call + 1].timeNs - last->launchNs);
        }
        m_usualCallNs = usualOf(lengthsNs, ownCostNs);
    }

    // For calls in the order of time. Null if the call launches nothing.
    const Piece *lastWorkOf(NodeId call, qint64 timeNs)
    {
        while (m_current < m_launches.size() && m_launches[m_current].last->launchNs < timeNs)
            ++m_current;
        for (size_t index = m_current;
             index < m_launches.size() && m_launches[index].last->launchNs == timeNs; ++index) {
            if (m_launches[index].call == call)
                return m_launches[m_current = index].last;
        }
        return nullptr;
    }

    // These two are about the call that was last asked for.
    bool heldUp(TimeSpan call) const
    {
        return mayBeFull(m_launches[m_current].pending) && call.lengthNs() > 3 * m_usualCallNs;
    }
    const Piece *makingRoom() const
    {
        const size_t depth = std::max(usualQueueDepth, m_deepest + 1);
        return m_current < depth ? nullptr : m_launches[m_current - depth].last;
    }
    qint64 usualCallNs() const { return m_usualCallNs; }

private:
    struct Launch
    {
        NodeId call = ReplayGraph::none;
        const Piece *last = nullptr;
        size_t pending = 0;
    };

    bool mayBeFull(size_t pending) const
    {
        return 4 * m_deepest >= usualQueueDepth && 2 * pending >= m_deepest;
    }

    std::vector<Launch> m_launches;
    size_t m_current = 0;
    size_t m_deepest = 0;
    qint64 m_usualCallNs = 0;
};

class CallLinker
{
public:
    CallLinker(ReplayGraph &graph, int position, const RankWork &work)
        : m_graph(graph)
        , m_rank(graph.ranks[position])
        , m_work(work)
        , m_queue(graph, work)
        , m_nextPiece(work.byLaunch.begin())
    {
        for (const Edge &edge : m_rank.timeline->edges) {
            if (edge.kind == Edge::Kind::Synchronisation)
                m_recordedWaits.insert(quint32(edge.to), m_rank.startOf(edge.from) + 1);
        }
    }

    void link()
    {
        std::vector<NodeId> calls;
        for (const ReplayGraph::Chain &chain : m_rank.chains) {
            for (NodeId call = chain.first; call < chain.end; call += 2) {
                calls.push_back(call);
                linkStart(chain, call);
            }
        }
        std::ranges::stable_sort(calls, {}, [this](NodeId call) { return timeOf(call); });
        for (const NodeId call : calls)
            linkEnd(call);
    }

private:
    qint64 timeOf(NodeId node) const { return m_graph.nodes[node].timeNs; }

    // A thread beside the main one that pauses for much of a step waits until it is needed again.
    void linkStart(const ReplayGraph::Chain &chain, NodeId call)
    {
        const ReplayGraph::Chain &main = m_rank.chains.front();
        const MeanStep *step = m_rank.summary->leadingStep();
        const bool isFirst = call == chain.first;
        const qint64 pauseNs = isFirst ? 0 : timeOf(call) - timeOf(call - 1);
        NodeId waker = ReplayGraph::none;
        if (&chain != &main && (isFirst || (step && double(pauseNs) > step->timeS * 1e9 / 4))) {
            const auto nodes = std::span(m_graph.nodes).subspan(main.first, main.end - main.first);
            const auto next =
                std::ranges::lower_bound(nodes, timeOf(call), {}, &ReplayGraph::Node::timeNs);
            if (next != nodes.begin() && (isFirst || (next - 1)->timeNs > timeOf(call - 1)))
                waker = main.first + NodeId(next - nodes.begin() - 1);
        }
        if (waker != ReplayGraph::none)
            m_graph.links.push_back({waker, call, timeOf(call) - timeOf(waker)});
        if (!isFirst)
            m_graph.links.push_back({call - 1, call, waker == ReplayGraph::none ? pauseNs : 0});
    }

    void linkEnd(NodeId call)
    {
        const TimeSpan span{timeOf(call), timeOf(call + 1)};
        for (; m_nextPiece != m_work.byLaunch.end() && m_nextPiece->launchNs < span.startNs;
             ++m_nextPiece)
            m_lastOfStreams[m_nextPiece->stream] = m_lastLaunched = &*m_nextPiece;
        m_waits.clear();
        if (const EventId event = m_graph.nodes[call].event; event != EventId::None) {
            const EventLabel &label = m_rank.timeline->labelOf(m_rank.timeline->event(event));
            if (const Piece *own = m_queue.lastWorkOf(call, span.startNs))
                findWaitsOfLaunch(call, span, label, *own);
            else
                findWaitsOfSynchronisation(call, span, label);
        }
        // What was done before the call began did not hold it up, and its time is its own.
        const bool wasBlocked = std::ranges::any_of(
            m_waits, [&](const Link &wait) { return timeOf(wait.from) > span.startNs; });
        if (wasBlocked)
            m_graph.links.push_back(
                {call, call + 1, std::min(span.lengthNs(), m_queue.usualCallNs())});
        else
            m_waits.insert(m_waits.begin(), {call, call + 1, span.lengthNs() + ownCostNs});
        addWaits(m_graph, m_waits);
    }

    void waitFor(NodeId node, NodeId call, Link::Kind kind, qint64 slackNs = 0)
    {
        if (timeOf(node) <= timeOf(call + 1) + slackNs)
            m_waits.push_back({node, call + 1, ownCostNs, kind});
    }

    // The recording shows what a call waited for where that ended during it.
    void waitForLastToEnd(NodeId call, TimeSpan span, Link::Kind kind)
    {
        if (const Piece *last = m_work.lastToEnd(
                span, [&](const Piece &piece) { return piece.launchNs < span.startNs; }))
            waitFor(last->end(), call, kind);
    }

    void findWaitsOfLaunch(NodeId call, TimeSpan span, const EventLabel &label, const Piece &own)
    {
        const EventLabel &work =
            m_rank.timeline->labelOf(m_rank.timeline->event(m_graph.nodes[own.start].event));
        // A copy of pageable memory blocks, whatever its call is named.
        const bool blocks =
            label.kind == EventKind::Synchronising
            || (!label.isApiCall && own.span.endNs <= span.endNs)
            || (work.kind == EventKind::Copy && !label.launchesGraph()
                && own.span.startNs < span.endNs
                && (span.lengthNs() > 2 * leastBlockedNs || work.name.contains(u"-> Pageable")));
        if (blocks) {
            waitFor(own.span.endNs <= span.endNs ? own.end() : own.start, call,
                    Link::Kind::Synchronisation);
            m_graph.nodes[call].isCapturable = m_graph.nodes[call + 1].isCapturable = false;
        } else if (m_queue.heldUp(span)) {
            waitForLastToEnd(call, span, Link::Kind::FullQueue);
        } else if (const Piece *room = m_queue.makingRoom();
                   room && room->span.endNs < span.startNs) {
            waitFor(room->end(), call, Link::Kind::FullQueue);
        }
    }

    void findWaitsOfSynchronisation(NodeId call, TimeSpan span, const EventLabel &label)
    {
        constexpr Link::Kind kind = Link::Kind::Synchronisation;
        const QList<NodeId> recorded = m_recordedWaits.values(quint32(m_graph.nodes[call].event));
        if (waitsForWholeGpu(label)) {
            for (const auto &[stream, last] : std::exchange(m_lastOfStreams, {}))
                waitFor(last->end(), call, kind, clockSlackNs);
        } else if (!recorded.isEmpty()) {
            for (const NodeId end : recorded)
                waitFor(end, call, kind, clockSlackNs);
        } else {
            // An event may stand for older work, but a stream is mostly the one last used.
            if (m_lastLaunched && !label.name.contains(u"Event"))
                waitFor(m_lastLaunched->end(), call, kind, clockSlackNs);
            if (span.lengthNs() > leastBlockedNs)
                waitForLastToEnd(call, span, kind);
        }
    }

    ReplayGraph &m_graph;
    const ReplayGraph::Rank &m_rank;
    const RankWork &m_work;
    LaunchQueue m_queue;
    QMultiHash<quint32, NodeId> m_recordedWaits; // By the call's event.
    std::vector<Piece>::const_iterator m_nextPiece;
    const Piece *m_lastLaunched = nullptr;
    std::map<size_t, const Piece *> m_lastOfStreams; // Since the whole GPU was last awaited.
    std::vector<Link> m_waits;
};

} // namespace

void linkCalls(ReplayGraph &graph, int position, const RankWork &work)
{
    CallLinker(graph, position, work).link();
}

} // namespace Layerscope
