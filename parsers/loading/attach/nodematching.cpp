#include "nodematching.h"

#include "dataflow.h"
#include "nodenames.h"
#include "operatorkinds.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

// What a runtime can do on the way into or out of another kernel.
bool isFusible(const Layer &node)
{
    if (node.workload && node.role != Role::Conversion) {
        const Operator op = node.workload->geometry.op;
        return op == Operator::Elementwise || op == Operator::Normalization;
    }
    return !mayBeCostly(node);
}

class NodeMatcher
{
public:
    NodeMatcher(const std::vector<Layer> &rows, const std::vector<Layer> &nodes)
        : m_rows(rows)
        , m_nodes(nodes)
        , m_flow(nodes)
        , m_owners(nodes.size(), none)
        , m_matches(rows.size())
    {
        const NodeNames names(nodes);
        for (int row = 0; row < std::ssize(rows); ++row) {
            for (const int node : m_named.emplace_back(names.of(rows[row])).nodes)
                claim(row, node);
        }
    }

    std::vector<QList<int>> match() &&
    {
        for (int row = 0; row < std::ssize(m_rows); ++row) {
            if (!m_named[row].areAll && isMatrixLayer(m_rows[row]))
                claimMatrixWork(row);
        }
        claimStretches();
        claimFollowers();
        claimForerunners();
        for (QList<int> &nodes : m_matches)
            std::ranges::sort(nodes);
        return std::move(m_matches);
    }

private:
    static constexpr int none = -1;

    void claim(int row, int node)
    {
        m_matches[row] += node;
        m_owners[node] = row;
    }

    // A fused row may have the name of its last node, such as the activation after a convolution.
    void claimMatrixWork(int row)
    {
        const auto isMatrixNode = [this](int node) { return isMatrixLayer(m_nodes[node]); };
        if (m_matches[row].isEmpty() || std::ranges::any_of(m_matches[row], isMatrixNode))
            return;
        constexpr int longestChain = 6;
        for (const int node : chainToMatrixWork(m_matches[row].first(), longestChain))
            claim(row, node);
    }

    QList<int> chainToMatrixWork(int node, int length) const
    {
        for (const int producer : length > 0 ? m_flow.producersOf(node) : QList<int>()) {
            if (m_owners[producer] != none || m_flow.consumersOf(producer).size() > 1)
                continue;
            if (isMatrixLayer(m_nodes[producer]))
                return {producer};
            if (QList<int> chain = chainToMatrixWork(producer, length - 1); !chain.isEmpty())
                return chain << producer;
        }
        return {};
    }

    void claimStretches()
    {
        int reached = 0;
        for (int row = 0; row < std::ssize(m_rows); ++row) {
            const QList<int> &ends = m_named[row].nodes;
            if (!m_named[row].areEnds || ends.size() < 2)
                continue;
            for (int node = std::max(ends.first(), reached); node < ends.last(); ++node) {
                if (m_owners[node] == none)
                    claim(row, node);
            }
            reached = std::max(reached, ends.last());
        }
    }

    // Its type is that of no node that it names.
    bool isNewOperator(int row) const
    {
        const auto hasItsType = [&](int node) { return m_nodes[node].type == m_rows[row].type; };
        return !m_named[row].areAll && !m_rows[row].type.isEmpty()
               && std::ranges::none_of(m_matches[row], hasItsType);
    }

    // A node without a row went into the last of the rows that feed it, if it is that one's only
    // use.
    void claimFollowers()
    {
        for (int node = 0; node < std::ssize(m_nodes); ++node) {
            const QList<int> &producers = m_flow.producersOf(node);
            if (m_owners[node] != none || producers.isEmpty() || !isFusible(m_nodes[node]))
                continue;
            const int last =
                std::ranges::max(producers, {}, [this](int one) { return m_owners[one]; });
            const int row = m_owners[last];
            if (row == none || m_named[row].areAll || m_flow.consumersOf(last).size() > 1)
                continue;
            const QString &type = m_rows[row].type;
            if (type.contains(u"Conv") || type.contains(u"Gemm") || isNewOperator(row))
                claim(row, node);
        }
    }

    // Such as the Sigmoid of a QuickGelu, which is named after its Mul.
    void claimForerunners()
    {
        for (int node = int(m_nodes.size()) - 1; node >= 0; --node) {
            const QList<int> &consumers = m_flow.consumersOf(node);
            if (m_owners[node] != none || consumers.isEmpty() || !isFusible(m_nodes[node]))
                continue;
            const int row = m_owners[consumers.first()];
            if (row != none && isNewOperator(row)
                && std::ranges::all_of(consumers, [&](int one) { return m_owners[one] == row; }))
                claim(row, node);
        }
    }

    const std::vector<Layer> &m_rows;
    const std::vector<Layer> &m_nodes;
    const Dataflow m_flow;
    std::vector<NodeNames::Named> m_named;
    std::vector<int> m_owners; // For each node, a row that has it.
    std::vector<QList<int>> m_matches;
};

} // namespace

std::vector<QList<int>> matchNodes(const std::vector<Layer> &rows, const std::vector<Layer> &nodes)
{
    return NodeMatcher(rows, nodes).match();
}

bool isMatrixLayer(const Layer &layer)
{
    static const QRegularExpression types("Conv(?!er)|Gemm|MatMul");
    return layer.workload ? isMatrixWork(layer.workload->geometry.op) : layer.type.contains(types);
}

} // namespace Layerscope
