#include "change.h"

#include <bit>

namespace Layerscope {
namespace {

using NodeId = ReplayGraph::NodeId;
// A bit for each speedup, and the last two for the assumptions that remove host time.
using Active = quint32;
constexpr size_t loaderBit = Change::mostSpeedups;
constexpr size_t graphsBit = loaderBit + 1;

double shareLeft(const Change &change, Outlook outlook, Active active)
{
    double share = active >> loaderBit ? 0 : 1;
    double ofNewCode = 1;
    for (; active != 0 && share > 0; active &= active - 1) {
        const Speedup &speedup = change.speedups[std::countr_zero(active)];
        if (speedup.range)
            ofNewCode = std::min(ofNewCode, speedup.timeLeftAt(outlook));
        else
            share *= speedup.timeLeft;
    }
    return share * ofNewCode;
}

// Where the parts of a change apply along one chain.
class Coverage
{
public:
    Coverage(const ReplayGraph &graph, int position, const ReplayGraph::Chain &chain,
             const Change &change)
        : m_rank(graph.ranks[position])
        , m_nodes(std::span(graph.nodes).subspan(chain.first, chain.end - chain.first))
    {
        const Timeline &timeline = *m_rank.timeline;
        const bool hasGraphs = change.assumes(Assumption::Graphs);
        const bool hasFastLoader = change.assumes(Assumption::FastLoader);
        for (size_t bit = 0; bit < change.speedups.size(); ++bit) {
            const EventPick &pick = change.speedups[bit].picks[position];
            m_takingWork |= Active(pick.goesByName()) << bit;
            if (&chain == &m_rank.chains.front())
                std::ranges::for_each(pick.hostSpans, [&](TimeSpan span) { add(span, bit, 1); });
        }
        for (const size_t lane : chain.lanes) {
            if (m_takingWork == 0 && !hasGraphs && !hasFastLoader)
                break;
            for (const TimelineEvent &event : timeline.lanes[lane].events) {
                for (size_t bit = 0; bit < change.speedups.size(); ++bit) {
                    if (change.speedups[bit].picks[position].takes(event))
                        add(event.span(), bit, 1);
                }
                if (!hasGraphs && !hasFastLoader)
                    continue;
                const EventLabel &label = timeline.labelOf(event);
                const bool loads = label.kind == EventKind::DataLoading;
                if (hasFastLoader && loads)
                    add(event.span(), loaderBit, 1);
                if (hasGraphs && (loads || (label.nesting == Nesting::Range && !hasCall(event))))
                    add(event.span(), graphsBit, -1);
            }
        }
        if (hasGraphs)
            addCaptures();
        std::ranges::stable_sort(m_turns, {}, &Turn::timeNs);
    }

    // Calls `take` for each node with the share left since the one before, and the speedups that
    // apply to the work that it launches.
    template<typename Take>
    void walk(const Change &change, Outlook outlook, const Take &take) const
    {
        std::array<int, graphsBit + 1> depths{};
        Active active = 0;
        double share = 1;
        auto turn = m_turns.begin();
        for (size_t index = 0; index < m_nodes.size(); ++index) {
            const qint64 fromNs = m_nodes[index == 0 ? 0 : index - 1].timeNs;
            const qint64 toNs = m_nodes[index].timeNs;
            const double shareBefore = share;
            double leftNs = 0;
            qint64 nowNs = fromNs;
            for (; turn != m_turns.end() && turn->timeNs <= toNs; ++turn) {
                leftNs += share * double(std::max(turn->timeNs, nowNs) - nowNs);
                nowNs = std::max(turn->timeNs, nowNs);
                depths[turn->bit] += turn->step;
                active =
                    (active & ~(1U << turn->bit)) | (Active(depths[turn->bit] > 0) << turn->bit);
                share = shareLeft(change, outlook, active);
            }
            leftNs += share * double(toNs - nowNs);
            take(index, toNs > fromNs ? leftNs / double(toNs - fromNs) : shareBefore,
                 active & m_takingWork);
        }
    }

private:
    struct Turn
    {
        qint64 timeNs = 0;
        size_t bit = 0;
        int step = 0;
    };

    void add(TimeSpan own, size_t bit, int step)
    {
        m_turns.push_back({own.startNs + m_rank.shiftNs, bit, step});
        m_turns.push_back({own.endNs + m_rank.shiftNs, bit, -step});
    }

    bool hasCall(const TimelineEvent &range) const
    {
        const auto next = std::ranges::lower_bound(m_nodes, range.startNs + m_rank.shiftNs, {},
                                                   &ReplayGraph::Node::timeNs);
        return next != m_nodes.end() && next->timeNs < range.endNs() + m_rank.shiftNs;
    }

    // A graph holds the launches of a step up to the next call that waits, and costs one launch.
    void addCaptures()
    {
        const std::vector<Step> &steps = m_rank.summary->steps;
        const auto timeAt = [this](size_t index) { return m_nodes[index].timeNs - m_rank.shiftNs; };
        auto nextStep = steps.begin();
        for (size_t first = 0; first < m_nodes.size(); first += 2) {
            while (nextStep != steps.end() && nextStep->onHost.startNs <= timeAt(first))
                ++nextStep;
            const qint64 startNs = timeAt(first + 1);
            while (m_nodes[first].isCapturable && first + 2 < m_nodes.size()
                   && m_nodes[first + 2].isCapturable
                   && timeAt(first + 2) - timeAt(first + 1) < Change::longestCapturedNs
                   && (nextStep == steps.end() || timeAt(first + 2) < nextStep->onHost.startNs))
                first += 2;
            add({startNs, timeAt(first + 1)}, graphsBit, 1);
        }
    }

    const ReplayGraph::Rank &m_rank;
    std::span<const ReplayGraph::Node> m_nodes;
    std::vector<Turn> m_turns;
    Active m_takingWork = 0;
};

} // namespace

std::vector<float> sharesLeft(const ReplayGraph &graph, const Change &change, Outlook outlook)
{
    Q_ASSERT(change.speedups.size() <= Change::mostSpeedups);
    std::vector<float> shares = change.withoutProfiler ? *change.withoutProfiler
                                                       : std::vector<float>(graph.nodes.size(), 1);
    std::vector<Active> atCalls(graph.nodes.size());
    for (int position = 0; position < std::ssize(graph.ranks) && !change.isEmpty(); ++position) {
        const ReplayGraph::Rank &rank = graph.ranks[position];
        for (const ReplayGraph::Chain &chain : rank.chains) {
            Coverage(graph, position, chain, change)
                .walk(change, outlook, [&](size_t index, double share, Active active) {
                    shares[chain.first + index] *= float(share);
                    atCalls[chain.first + index] = active;
                });
        }
        for (size_t stream = 0; stream < rank.firstNodes.size(); ++stream) {
            const Lane &lane = rank.timeline->lanes[stream];
            for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
                 ++index) {
                const NodeId start = rank.firstNodes[stream] + NodeId(2 * index);
                const NodeId launch = graph.nodes[start].launch;
                Active active = launch == ReplayGraph::none ? 0 : atCalls[launch];
                for (size_t bit = 0; bit < change.speedups.size(); ++bit) {
                    const EventPick &pick = change.speedups[bit].picks[position];
                    const auto id = size_t(lane.idAt(index));
                    active |= Active(pick.takes(lane.events[index])
                                     || (id < pick.work.size() && pick.work[id]))
                              << bit;
                }
                shares[start + 1] = float(shareLeft(change, outlook, active));
            }
        }
    }
    return shares;
}

} // namespace Layerscope
