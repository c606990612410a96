#pragma once

#include "replaygraph.h"

namespace Layerscope {

// One rank's GPU work in the orders in which linking needs it. Times are on the job's clock.
struct RankWork
{
    using NodeId = ReplayGraph::NodeId;

    struct Piece
    {
        NodeId start = ReplayGraph::none;
        size_t stream = 0; // Its lane.
        TimeSpan span;
        qint64 launchNs = 0; // The lowest there is, where the launch was not recorded.

        NodeId end() const { return start + 1; }
    };

    // Of those that end within the span, the last that `fits`. Null if there is none.
    template<typename Fits>
    const Piece *lastToEnd(TimeSpan span, const Fits &fits) const
    {
        constexpr int mostTried = 16;
        auto piece = std::ranges::upper_bound(byEnd, span.endNs, {},
                                              [](const Piece &one) { return one.span.endNs; });
        for (int tried = 0; tried < mostTried && piece != byEnd.begin(); ++tried) {
            if ((--piece)->span.endNs <= span.startNs)
                break;
            if (fits(*piece))
                return &*piece;
        }
        return nullptr;
    }

    std::vector<Piece> byLaunch;
    std::vector<Piece> byEnd;
};

// Of several things that a node waited for, the last one accounts for its time. The others keep
// their usual delay, so that they take over once a change makes them the last.
void addWaits(ReplayGraph &graph, std::span<ReplayGraph::Link> waits);

// The value that a quarter of them lie below, since waits only ever add to a delay.
qint64 usualOf(std::vector<qint64> lengthsNs, qint64 otherwiseNs);

// What each piece of work started after.
void linkStreams(ReplayGraph &graph, int position, const RankWork &work);
// What each call ended after.
void linkCalls(ReplayGraph &graph, int position, const RankWork &work);

} // namespace Layerscope
