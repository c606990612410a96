#include "ranklinks.h"

#include "hostchains.h"
#include "rankwork.h"

#include <limits>
#include <map>

namespace Layerscope {
namespace {

using NodeId = ReplayGraph::NodeId;
using ByStep = std::map<size_t, ReplayGraph::Interval>;

class RankLinker
{
public:
    RankLinker(ReplayGraph &graph, int position)
        : m_graph(graph)
        , m_position(position)
        , m_rank(graph.ranks[position])
        , m_timeline(*m_rank.timeline)
        , m_steps(m_rank.summary->steps)
    {
        for (size_t index = 0; index < m_steps.size(); ++index) {
            if (m_steps[index].isCounted() && m_steps[index].kind == m_rank.summary->leadingKind)
                m_counted.push_back(index);
        }
    }

    void link()
    {
        addWork();
        addCalls();
        for (const size_t index : m_counted)
            m_rank.steps.push_back(
                {m_borders[m_steps[index].span.startNs], m_borders[m_steps[index].span.endNs]});
        const RankWork work = orderedWork();
        linkStreams(m_graph, m_position, work);
        linkCalls(m_graph, m_position, work);
        findPaces(work);
    }

private:
    NodeId addNodes(TimeSpan span, ReplayGraph::Node node)
    {
        node.rank = m_position;
        m_graph.nodes.emplace_back(node).timeNs = span.startNs + m_rank.shiftNs;
        m_graph.nodes.emplace_back(node).timeNs = span.endNs + m_rank.shiftNs;
        return NodeId(m_graph.nodes.size() - 2);
    }

    // A step starts with a piece of work, and ends with one or as the next step starts.
    void addWork()
    {
        for (const size_t index : m_counted)
            m_borders[m_steps[index].span.startNs] = m_borders[m_steps[index].span.endNs] =
                ReplayGraph::none;
        for (const Lane &lane : m_timeline.lanes) {
            m_rank.firstNodes.push_back(NodeId(m_graph.nodes.size()));
            for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
                 ++index) {
                const TimelineEvent &work = lane.events[index];
                const NodeId start = addNodes(
                    work.span(), {.event = lane.idAt(index),
                                  .isOnGpu = true,
                                  .isCollective = m_timeline.labelOf(work).collective.has_value()});
                m_graph.links.push_back(
                    {start, start + 1, work.durationNs, ReplayGraph::Link::Kind::Work});
                if (const auto found = m_borders.find(work.startNs); found != m_borders.end())
                    *found = start;
                if (const auto found = m_borders.find(work.endNs());
                    found != m_borders.end() && *found == ReplayGraph::none)
                    *found = start + 1;
            }
        }
    }

    // The borders that no work has are on the host, and so is the start of the recording.
    void addCalls()
    {
        std::vector<bool> isCapturable;
        isCapturable.reserve(m_timeline.labels.size());
        for (const EventLabel &label : m_timeline.labels)
            isCapturable.push_back(label.kind == EventKind::ApiCall && !label.launchesGraph());
        const Lane &last = m_timeline.lanes.back();
        m_callNodes.assign(last.firstId + last.events.size(), ReplayGraph::none);
        QList<qint64> onHostNs = m_borders.keys(ReplayGraph::none);
        if (!m_borders.contains(m_timeline.span.startNs))
            onHostNs += m_timeline.span.startNs;
        for (const HostChain &chain :
             hostChainsOf(m_timeline, {onHostNs.begin(), onHostNs.end()}, m_steps.size())) {
            const auto first = NodeId(m_graph.nodes.size());
            for (const auto &[span, event] : chain.calls) {
                const bool isBorder = event == EventId::None;
                (isBorder ? m_borders[span.startNs] : m_callNodes[size_t(event)]) =
                    addNodes(span, {.event = event,
                                    .isCapturable =
                                        !isBorder && isCapturable[m_timeline.event(event).label]});
            }
            m_rank.chains.push_back({chain.lanes, first, NodeId(m_graph.nodes.size())});
        }
    }

    RankWork orderedWork()
    {
        RankWork work;
        for (size_t stream = 0; stream < m_timeline.lanes.size(); ++stream) {
            const Lane &lane = m_timeline.lanes[stream];
            for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
                 ++index) {
                const EventId launch = lane.events[index].link;
                const NodeId call =
                    launch == EventId::None ? ReplayGraph::none : m_callNodes[size_t(launch)];
                const bool isKnown = call != ReplayGraph::none;
                const NodeId start = m_rank.firstNodes[stream] + NodeId(2 * index);
                for (ReplayGraph::Node &node : std::span(m_graph.nodes).subspan(start, 2)) {
                    node.launch = call;
                    node.isCapturable = isKnown && m_graph.nodes[call].isCapturable;
                }
                work.byLaunch.push_back(
                    {start,
                     stream,
                     {m_graph.nodes[start].timeNs, m_graph.nodes[start + 1].timeNs},
                     isKnown ? m_graph.nodes[call].timeNs : std::numeric_limits<qint64>::min()});
            }
        }
        work.byEnd = work.byLaunch;
        std::ranges::stable_sort(work.byLaunch, {}, [](const RankWork::Piece &piece) {
            return std::pair(piece.launchNs, piece.span.startNs);
        });
        std::ranges::stable_sort(work.byEnd, {},
                                 [](const RankWork::Piece &piece) { return piece.span.endNs; });
        return work;
    }

    // Empty unless every counted step, and the one after it, has a first node.
    ReplayGraph::Intervals paceOf(const ByStep &spans) const
    {
        ReplayGraph::Intervals pace;
        for (const size_t step : m_counted) {
            if (!spans.contains(step) || !spans.contains(step + 1))
                return {};
            pace.push_back({spans.at(step).from, spans.at(step + 1).from});
        }
        return pace;
    }

    void findPaces(const RankWork &work)
    {
        ByStep onHost;
        std::map<std::pair<size_t, bool>, ByStep> onStreams; // With the collectives apart.
        std::map<size_t, NodeId> lastCollectives;
        size_t begun = 0;
        for (const RankWork::Piece &piece : work.byLaunch) {
            while (begun < m_steps.size()
                   && m_steps[begun].onHost.startNs + m_rank.shiftNs <= piece.launchNs)
                ++begun;
            const ReplayGraph::Node &node = m_graph.nodes[piece.start];
            if (node.isCollective)
                lastCollectives[begun] = piece.start;
            if (begun == 0)
                continue;
            const auto extend = [&](ByStep &spans, NodeId start) {
                spans.try_emplace(begun - 1, ReplayGraph::Interval{start}).first->second.to =
                    start + 1;
            };
            extend(onStreams[{piece.stream, node.isCollective}], piece.start);
            if (node.launch < m_rank.chains.front().end)
                extend(onHost, node.launch);
        }
        for (const auto &[step, start] : lastCollectives)
            m_graph.nodes[start].isLastCollective = m_graph.nodes[start + 1].isLastCollective =
                true;
        m_rank.hostPace = paceOf(onHost);
        for (const auto &[stream, spans] : onStreams) {
            if (ReplayGraph::Intervals pace = paceOf(spans); !pace.empty())
                m_rank.streamPaces.push_back(std::move(pace));
            ReplayGraph::Intervals &counted = m_rank.streamSpans.emplace_back();
            for (const auto &[step, span] : spans) {
                if (std::ranges::binary_search(m_counted, step))
                    counted.push_back(span);
            }
        }
    }

    ReplayGraph &m_graph;
    int m_position;
    ReplayGraph::Rank &m_rank;
    const Timeline &m_timeline;
    const std::vector<Step> &m_steps;
    std::vector<size_t> m_counted;
    QHash<qint64, NodeId> m_borders; // Of the counted steps, by their time.
    std::vector<NodeId> m_callNodes; // By event.
};

} // namespace

void linkRank(ReplayGraph &graph, int position)
{
    if (!graph.ranks[position].timeline->lanes.empty())
        RankLinker(graph, position).link();
}

void addWaits(ReplayGraph &graph, std::span<ReplayGraph::Link> waits)
{
    const auto last = std::ranges::max_element(waits, {}, [&](const ReplayGraph::Link &wait) {
        return graph.nodes[wait.from].timeNs + wait.lengthNs;
    });
    for (ReplayGraph::Link &wait : waits) {
        const qint64 delayNs = graph.nodes[wait.to].timeNs - graph.nodes[wait.from].timeNs;
        wait.lengthNs = &wait == &*last ? delayNs : std::min(wait.lengthNs, delayNs);
        if (&wait == &*last && wait.kind == ReplayGraph::Link::Kind::GuessedWait)
            wait.kind = ReplayGraph::Link::Kind::StreamWait;
        graph.links.push_back(wait);
    }
}

qint64 usualOf(std::vector<qint64> lengthsNs, qint64 otherwiseNs)
{
    if (lengthsNs.empty())
        return otherwiseNs;
    const auto quarter = lengthsNs.begin() + std::ssize(lengthsNs) / 4;
    std::ranges::nth_element(lengthsNs, quarter);
    return *quarter;
}

} // namespace Layerscope
