#pragma once

#include "timeline.h"
#include "timelinesummary.h"

#include <span>

namespace Layerscope {

// What had to happen before what in a recording. A node's time is the latest that its links give,
// and without a change that is its recorded time. docs/what-if.md has the rules.
struct ReplayGraph
{
    using NodeId = quint32;
    static constexpr NodeId none = 0xFFFFFFFF;

    // A call on the host and a piece of GPU work have two nodes each: the start, and then the end.
    struct Node
    {
        qint64 timeNs = 0; // On the job's clock.
        EventId event = EventId::None;
        NodeId launch = none; // Of GPU work.
        int rank = 0; // A position in `ranks`.
        bool isOnGpu = false;
        bool isCollective = false;
        bool isLastCollective = false; // Of its step.
        bool isCapturable = false; // A launch that could be part of a graph, or its work.
    };

    struct Link
    {
        enum class Kind : quint8 {
            Host, // Along a chain.
            Work, // For a collective, only the transfer.
            Launch,
            StreamOrder,
            StreamWait,
            GuessedWait, // The host's calls suggest it, but it held nothing up.
            BesideCollective, // The order that is left if collectives get a stream of their own.
            Synchronisation,
            FullQueue,
            Arrival, // From a rank's start of a collective to the start of the transfer.
            UnseenRanks, // The same, where the other ranks are not open.
        };

        NodeId from = none;
        NodeId to = none;
        qint64 lengthNs = 0;
        Kind kind = Kind::Host;
    };

    // Threads that take turns, as the main thread and the autograd thread do, or one thread.
    struct Chain
    {
        std::vector<size_t> lanes; // With their Python frames.
        NodeId first = 0;
        NodeId end = 0;
    };

    struct Interval
    {
        NodeId from = none;
        NodeId to = none;
    };
    using Intervals = std::vector<Interval>; // At most one for each counted step.

    struct Rank
    {
        std::shared_ptr<const Timeline> timeline;
        std::shared_ptr<const TimelineSummary> summary;
        qint64 shiftNs = 0; // Takes its times to the job's clock.

        std::vector<NodeId> firstNodes; // Of each lane that is a stream.
        std::vector<Chain> chains; // The first runs the steps.
        Intervals steps;
        // From the first thing that the host, or a stream, does in a step to that of the next.
        Intervals hostPace;
        std::vector<Intervals> streamPaces;
        std::vector<Intervals> streamSpans; // From a step's first work on a stream to its last.
        qint64 usualLatencyNs = 0; // From a launch to its work, on an idle stream.

        NodeId startOf(EventId work) const
        {
            const size_t lane = timeline->laneIndexOf(work);
            return firstNodes[lane] + 2 * (quint32(work) - timeline->lanes[lane].firstId);
        }
    };

    // A rank's position, and when its part of a collective starts on its own clock.
    using CollectiveParts = std::vector<std::pair<int, qint64>>;

    // Of each rank, only the first three members need to be set.
    ReplayGraph(std::vector<Rank> recorded, const std::vector<CollectiveParts> &collectives);

    std::span<const Link> linksTo(NodeId node) const
    {
        return std::span(links).subspan(firstLinks[node], linkCounts[node]);
    }
    bool has(Link::Kind kind) const { return m_kinds & (1U << int(kind)); }

    std::vector<Rank> ranks;
    std::vector<Node> nodes;
    std::vector<Link> links; // Those to a node stand together, and before those from it.
    std::vector<quint32> firstLinks; // By node, as is the next.
    std::vector<quint32> linkCounts;

private:
    void linkCollectives(const std::vector<CollectiveParts> &collectives);
    void orderLinks();

    unsigned m_kinds = 0;
};

} // namespace Layerscope
