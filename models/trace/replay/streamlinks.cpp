#include "rankwork.h"

#include <QMultiHash>

namespace Layerscope {
namespace {

using NodeId = ReplayGraph::NodeId;
using Link = ReplayGraph::Link;
using Piece = RankWork::Piece;

// What a trace is taken to have if it shows none shorter.
constexpr qint64 longestUsualLatencyNs = 15'000;
constexpr qint64 longestUsualGapNs = 2'000;
// Work that starts later than this after all that is known waited for something else.
constexpr qint64 leastUnexplainedNs = 5'000;
constexpr qint64 longestWakeUpNs = 50'000;

using StreamWaits = QMultiHash<NodeId, NodeId>; // The ends that each start waited for.

StreamWaits recordedWaits(const ReplayGraph::Rank &rank)
{
    StreamWaits waits;
    for (const Edge &edge : rank.timeline->edges) {
        if (edge.kind == Edge::Kind::StreamWait)
            waits.insert(rank.startOf(edge.to), rank.startOf(edge.from) + 1);
    }
    return waits;
}

// The times of the calls that record an event, with false, and that wait for one, with true.
std::vector<std::pair<qint64, bool>> eventCallsOf(const ReplayGraph::Rank &rank)
{
    const Timeline &timeline = *rank.timeline;
    std::vector<std::optional<bool>> waits(timeline.labels.size());
    for (size_t index = 0; index < waits.size(); ++index) {
        if (const EventLabel &label = timeline.labels[index];
            label.isApiCall
            && (label.name.contains(u"StreamWaitEvent") || label.name.contains(u"EventRecord")))
            waits[index] = label.name.contains(u"Wait");
    }
    std::vector<std::pair<qint64, bool>> calls;
    for (const Lane &lane : timeline.lanes) {
        for (const TimelineEvent &event : lane.events) {
            if (waits[event.label])
                calls.emplace_back(event.startNs + rank.shiftNs, *waits[event.label]);
        }
    }
    std::ranges::sort(calls);
    return calls;
}

// By default the profiler leaves out the streams of these calls. The work that is launched next
// is taken to wait for the last work of another stream before the event was recorded.
StreamWaits guessedWaits(const ReplayGraph::Rank &rank, const RankWork &work)
{
    using LastTwo = std::array<const Piece *, 2>; // On different streams, the later first.
    LastTwo launched{};
    LastTwo recorded{};
    StreamWaits waits;
    const std::vector<std::pair<qint64, bool>> calls = eventCallsOf(rank);
    auto call = calls.begin();
    for (const Piece &piece : work.byLaunch) {
        for (; call != calls.end() && call->first < piece.launchNs; ++call) {
            const Piece *awaited =
                recorded[0] && recorded[0]->stream == piece.stream ? recorded[1] : recorded[0];
            if (!call->second)
                recorded = launched;
            else if (awaited && !waits.contains(piece.start, awaited->end()))
                waits.insert(piece.start, awaited->end());
        }
        launched = {&piece,
                    launched[0] && launched[0]->stream == piece.stream ? launched[1] : launched[0]};
    }
    return waits;
}

// The latency of a launch on an idle stream, and the gap between work that is queued.
std::pair<qint64, qint64> usualDelaysOf(const ReplayGraph &graph, const ReplayGraph::Rank &rank,
                                        const RankWork &work)
{
    std::vector<qint64> latenciesNs;
    std::vector<qint64> gapsNs;
    for (const Piece &piece : work.byLaunch) {
        if (piece.start == rank.firstNodes[piece.stream]
            || graph.nodes[piece.start].launch == ReplayGraph::none)
            continue;
        if (const qint64 freeNs = graph.nodes[piece.start - 1].timeNs; freeNs <= piece.launchNs)
            latenciesNs.push_back(piece.span.startNs - piece.launchNs);
        else if (freeNs > piece.launchNs + longestUsualLatencyNs)
            gapsNs.push_back(piece.span.startNs - freeNs);
    }
    return {std::min(usualOf(latenciesNs, longestUsualLatencyNs), longestUsualLatencyNs),
            std::clamp<qint64>(usualOf(gapsNs, longestUsualGapNs / 2), 0, longestUsualGapNs)};
}

void linkBesideCollectives(ReplayGraph &graph, const ReplayGraph::Rank &rank)
{
    for (size_t lane = 0; lane < rank.timeline->lanes.size(); ++lane) {
        if (rank.timeline->lanes[lane].kind != Lane::Kind::Stream)
            continue;
        std::array<NodeId, 2> lastEnds{ReplayGraph::none, ReplayGraph::none};
        for (size_t index = 0; index < rank.timeline->lanes[lane].events.size(); ++index) {
            const NodeId start = rank.firstNodes[lane] + NodeId(2 * index);
            const NodeId last = std::exchange(lastEnds[graph.nodes[start].isCollective], start + 1);
            if (last != ReplayGraph::none && last + 1 != start)
                graph.links.push_back({last, start, 0, Link::Kind::BesideCollective});
        }
    }
}

} // namespace

void linkStreams(ReplayGraph &graph, int position, const RankWork &work)
{
    ReplayGraph::Rank &rank = graph.ranks[position];
    const auto [latencyNs, gapNs] = usualDelaysOf(graph, rank, work);
    rank.usualLatencyNs = latencyNs;
    StreamWaits streamWaits = recordedWaits(rank);
    const Link::Kind kind =
        streamWaits.isEmpty() ? Link::Kind::GuessedWait : Link::Kind::StreamWait;
    if (streamWaits.isEmpty())
        streamWaits = guessedWaits(rank, work);

    std::vector<Link> waits;
    for (const Piece &piece : work.byLaunch) {
        waits.clear();
        if (const NodeId launch = graph.nodes[piece.start].launch; launch != ReplayGraph::none)
            waits.push_back({launch, piece.start, latencyNs, Link::Kind::Launch});
        if (piece.start != rank.firstNodes[piece.stream])
            waits.push_back({piece.start - 1, piece.start, gapNs, Link::Kind::StreamOrder});
        for (auto [end, last] = std::as_const(streamWaits).equal_range(piece.start); end != last;
             ++end) {
            if (graph.nodes[*end].timeNs <= piece.span.startNs)
                waits.push_back({*end, piece.start, gapNs, kind});
        }

        qint64 readyNs = piece.span.startNs - longestWakeUpNs;
        for (const Link &wait : waits)
            readyNs = std::max(readyNs, graph.nodes[wait.from].timeNs + wait.lengthNs);
        const auto isAwaited = [&](const Piece &other) {
            return other.stream != piece.stream && other.launchNs <= piece.launchNs
                   && other.span.startNs < piece.span.startNs;
        };
        if (const Piece *awaited = piece.span.startNs - readyNs > leastUnexplainedNs
                                       ? work.lastToEnd({readyNs, piece.span.startNs}, isAwaited)
                                       : nullptr)
            waits.push_back({awaited->end(), piece.start, gapNs, Link::Kind::StreamWait});
        addWaits(graph, waits);
    }
    linkBesideCollectives(graph, rank);
}

} // namespace Layerscope
