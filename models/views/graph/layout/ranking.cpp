#include "ranks.h"

#include <queue>
#include <ranges>

namespace Layerscope::Layered {
namespace {

using Neighbours = std::vector<std::vector<int>>;

// Producers before consumers; in a cycle, the first of the remaining nodes goes next.
std::vector<int> flowOrder(size_t count, const std::vector<Edge> &edges)
{
    Neighbours consumers(count);
    std::vector<int> waiting(count);
    for (const Edge &edge : edges) {
        consumers[edge.from].push_back(edge.to);
        ++waiting[edge.to];
    }
    std::priority_queue<int, std::vector<int>, std::greater<>> ready;
    for (int node = 0; node < int(count); ++node) {
        if (waiting[node] == 0)
            ready.push(node);
    }
    std::vector<int> order;
    for (int first = 0; order.size() < count;) {
        if (ready.empty()) {
            while (waiting[first] <= 0)
                ++first;
            waiting[first] = 0;
            ready.push(first);
        }
        const int node = order.emplace_back(ready.top());
        ready.pop();
        for (const int consumer : consumers[node]) {
            if (--waiting[consumer] == 0)
                ready.push(consumer);
        }
    }
    return order;
}

class Ranker
{
public:
    Ranker(const std::vector<Node> &nodes, const std::vector<Edge> &edges)
        : m_nodes(nodes)
        , m_order(flowOrder(nodes.size(), edges))
        , m_above(nodes.size())
        , m_below(nodes.size())
    {
        std::vector<int> places(nodes.size());
        for (int place = 0; place < std::ssize(m_order); ++place)
            places[m_order[place]] = place;
        for (int node = 0; node < std::ssize(nodes); ++node) {
            m_result.vertices.push_back({.left = nodes[node].left, .right = nodes[node].right});
            m_result.bundles.push_back({node});
        }
        for (Edge edge : edges) {
            if (places[edge.from] < places[edge.to]) {
                m_result.bundles[edge.from].targets.push_back(edge.to);
            } else {
                std::swap(edge.from, edge.to);
                m_result.bundles.push_back({edge.from, {edge.to}, true});
            }
            m_below[edge.from].push_back(edge.to);
            m_above[edge.to].push_back(edge.from);
        }
    }

    Ranks rank() &&
    {
        assignRanks();
        sinkSideInputs();
        cutLongTrunks();
        addTrunks();
        m_result.members.resize(m_result.spine.size());
        for (int vertex = 0; vertex < std::ssize(m_result.vertices); ++vertex)
            m_result.members[rankOf(vertex)].push_back(vertex);
        return std::move(m_result);
    }

private:
    int &rankOf(int vertex) { return m_result.vertices[vertex].rank; }

    int pinnedTo(Node::Pin pin) const
    {
        const auto found = std::ranges::find(m_nodes, pin, &Node::pin);
        return found == m_nodes.end() ? -1 : int(found - m_nodes.begin());
    }

    void assignRanks()
    {
        const int top = pinnedTo(Node::Pin::Top);
        const int bottom = pinnedTo(Node::Pin::Bottom);
        int deepest = -1;
        for (const int node : m_order) {
            rankOf(node) = top >= 0 && node != top ? 1 : 0;
            for (const int producer : m_above[node])
                rankOf(node) = std::max(rankOf(node), rankOf(producer) + 1);
            if (node != bottom && (deepest < 0 || rankOf(node) >= rankOf(deepest)))
                deepest = node;
        }
        std::vector<int> &spine = m_result.spine;
        spine.assign(rankOf(deepest) + 1, top);
        for (int node = deepest; node >= 0;) {
            spine[rankOf(node)] = node;
            const auto next = std::ranges::find(m_above[node], rankOf(node) - 1,
                                                [this](int one) { return rankOf(one); });
            node = next == m_above[node].end() ? -1 : *next;
        }
        if (bottom >= 0) {
            rankOf(bottom) = int(spine.size());
            spine.push_back(bottom);
        }
    }

    // What the spine does not feed, such as a mask, goes down to where it is needed.
    void sinkSideInputs()
    {
        std::vector<bool> isFed(m_nodes.size());
        for (const int node : m_result.spine)
            isFed[node] = true;
        for (const int node : m_order)
            isFed[node] = isFed[node] || std::ranges::any_of(m_above[node], [&](int one) {
                              return bool(isFed[one]);
                          });
        for (const int node : std::views::reverse(m_order)) {
            if (!isFed[node] && !m_below[node].empty())
                rankOf(node) = rankOf(std::ranges::min(m_below[node], {},
                                                       [this](int one) { return rankOf(one); }))
                               - 1;
        }
    }

    int trunkLength(const Bundle &bundle)
    {
        int length = 0;
        for (const int target : bundle.targets)
            length = std::max(length, rankOf(target) - rankOf(bundle.source) - 1);
        return length;
    }

    // A training graph links each forward node to a backward one, which would grow as the square.
    void cutLongTrunks()
    {
        constexpr int longestKept = 16;
        const qint64 allowed = 2000 + longestKept * std::ssize(m_nodes);
        qint64 total = 0;
        for (const Bundle &bundle : m_result.bundles)
            total += trunkLength(bundle);
        if (total <= allowed)
            return;
        for (Bundle &bundle : m_result.bundles) {
            const int lastRank = rankOf(bundle.source) + longestKept;
            const auto far = std::ranges::stable_partition(
                bundle.targets, [&](int target) { return rankOf(target) <= lastRank; });
            for (const int target : far)
                m_result.stubs.push_back(bundle.isReversed ? Edge{target, bundle.source}
                                                           : Edge{bundle.source, target});
            bundle.targets.erase(far.begin(), far.end());
        }
    }

    void addTrunks()
    {
        std::vector<Vertex> &vertices = m_result.vertices;
        const auto link = [&](int upper, int lower) {
            vertices[upper].below.push_back(lower);
            vertices[lower].above.push_back(upper);
        };
        for (Bundle &bundle : m_result.bundles) {
            const int length = trunkLength(bundle);
            for (int step = 0, upper = bundle.source; step < length; ++step) {
                vertices.push_back({.rank = rankOf(upper) + 1, .isOfTrunk = true});
                link(upper, bundle.trunk.emplace_back(int(vertices.size()) - 1));
                upper = bundle.trunk.back();
            }
            for (const int target : bundle.targets) {
                const int passed = rankOf(target) - rankOf(bundle.source) - 1;
                link(passed == 0 ? bundle.source : bundle.trunk[passed - 1], target);
            }
        }
    }

    const std::vector<Node> &m_nodes;
    const std::vector<int> m_order;
    Neighbours m_above;
    Neighbours m_below;
    Ranks m_result;
};

} // namespace

Ranks rankNodes(const std::vector<Node> &nodes, const std::vector<Edge> &edges)
{
    return Ranker(nodes, edges).rank();
}

} // namespace Layerscope::Layered
