#include "replaygraph.h"

#include "ranklinks.h"

#include <map>
#include <numeric>

namespace Layerscope {

ReplayGraph::ReplayGraph(std::vector<Rank> recorded,
                         const std::vector<CollectiveParts> &collectives)
    : ranks(std::move(recorded))
{
    for (int rank = 0; rank < std::ssize(ranks); ++rank)
        linkRank(*this, rank);
    linkCollectives(collectives);
    orderLinks();
}

// A collective's kernel waits for the other ranks and then transfers, so a node goes between them.
void ReplayGraph::linkCollectives(const std::vector<CollectiveParts> &collectives)
{
    std::map<std::pair<int, qint64>, size_t> unjoined; // The links of their work.
    for (size_t index = 0; index < links.size(); ++index) {
        if (const Node &start = nodes[links[index].from];
            links[index].kind == Link::Kind::Work && start.isCollective)
            unjoined[{start.rank, start.timeNs - ranks[start.rank].shiftNs}] = index;
    }
    const auto transferFrom = [&](NodeId middle, size_t work, Link::Kind kind) {
        const NodeId start = std::exchange(links[work].from, middle);
        links[work].lengthNs = nodes[start + 1].timeNs - nodes[middle].timeNs;
        const qint64 waitNs = nodes[middle].timeNs - nodes[start].timeNs;
        links.push_back({start, middle, kind == Link::Kind::Arrival ? 0 : waitNs, kind});
    };
    const auto addMiddle = [&](size_t work, qint64 timeNs) {
        const Node start = nodes[links[work].from];
        nodes.emplace_back(start).timeNs = timeNs;
        return NodeId(nodes.size() - 1);
    };

    for (const CollectiveParts &parts : collectives) {
        std::vector<size_t> works;
        for (const auto &part : parts) {
            if (const auto found = parts.size() > 1 ? unjoined.find(part) : unjoined.end();
                found != unjoined.end()) {
                works.push_back(found->second);
                unjoined.erase(found);
            }
        }
        if (works.empty())
            continue;
        const auto startOf = [&](size_t work) { return nodes[links[work].from].timeNs; };
        const size_t last = std::ranges::max(works, {}, startOf);
        const NodeId middle = addMiddle(last, startOf(last));
        for (const size_t work : works) {
            // The root of a broadcast may be done before the last rank comes.
            if (nodes[links[work].to].timeNs >= nodes[middle].timeNs)
                transferFrom(middle, work, Link::Kind::Arrival);
        }
    }

    // Without the other ranks, the quickest of the steps shows how long the transfer takes at most.
    std::map<std::pair<int, int>, std::vector<size_t>> byPlace;
    int place = 0;
    for (const auto &[part, work] : unjoined) {
        byPlace[{part.first, place}].push_back(work);
        place = nodes[links[work].from].isLastCollective ? 0 : place + 1;
    }
    for (const auto &[key, works] : byPlace) {
        const auto lengthOf = [&](size_t work) { return links[work].lengthNs; };
        const qint64 transferNs = lengthOf(std::ranges::min(works, {}, lengthOf));
        for (const size_t work : works)
            transferFrom(addMiddle(work, nodes[links[work].to].timeNs - transferNs), work,
                         Link::Kind::UnseenRanks);
    }
}

// Depth first. Clocks that disagree can make a cycle, which loses the link that would close it.
void ReplayGraph::orderLinks()
{
    std::vector<quint32> starts(nodes.size() + 1);
    for (const Link &link : links)
        ++starts[link.to + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Link> byNode(links.size());
    std::vector<quint32> next = starts;
    for (const Link &link : links)
        byNode[next[link.to]++] = link;
    links.clear();

    enum class State : quint8 { New, Open, Done };
    std::vector<State> states(nodes.size());
    firstLinks.resize(nodes.size());
    linkCounts.resize(nodes.size());
    next = starts;
    std::vector<NodeId> open;
    for (NodeId root = 0; root < nodes.size(); ++root) {
        if (states[root] == State::New)
            open.push_back(root);
        while (!open.empty()) {
            const NodeId node = open.back();
            states[node] = State::Open;
            if (next[node] < starts[node + 1]) {
                if (const NodeId from = byNode[next[node]++].from; states[from] == State::New)
                    open.push_back(from);
                continue;
            }
            firstLinks[node] = quint32(links.size());
            for (quint32 index = starts[node]; index < starts[node + 1]; ++index) {
                if (states[byNode[index].from] == State::Done)
                    m_kinds |= 1U << int(links.emplace_back(byNode[index]).kind);
            }
            linkCounts[node] = quint32(links.size()) - firstLinks[node];
            states[node] = State::Done;
            open.pop_back();
        }
    }
}

} // namespace Layerscope
