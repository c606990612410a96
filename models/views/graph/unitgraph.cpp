#include "unitgraph.h"

#include "attachment.h"
#include "dataflow.h"
#include "operatorkinds.h"
#include "workloadtext.h"

#include <numeric>

namespace Layerscope {
namespace {

class UnitBuilder
{
public:
    UnitBuilder(const RunView &run, const std::stop_token &stop)
        : m_run(run)
        , m_attachment(run.run->attachment.get())
        , m_nodes(m_attachment ? m_attachment->model->layers : run.layers())
        , m_flow(m_nodes)
        , m_stop(stop)
        , m_unitOfNode(m_nodes.size())
    {}

    UnitGraph build() &&
    {
        addNodes();
        for (int row = 0; row < std::ssize(m_run.layers()); ++row) {
            throwIfStopped(m_stop);
            if (const int unit = unitOfRow(row); unit >= 0)
                addRow(m_graph.units[unit], row);
            else if (!addConversion(row))
                m_graph.leftOut += figuresOf(m_run, m_run.layers()[row]);
        }
        const RunView model{.run = m_attachment ? m_attachment->model : m_run.run};
        for (size_t node = 0; node < m_nodes.size(); ++node) {
            GraphUnit &unit = m_graph.units[m_unitOfNode[node]];
            if (unit.layers.isEmpty())
                unit.figures = figuresOf(model, m_nodes[node]);
            m_graph.untimedNodes += unit.figures.timeS ? 0 : 1;
        }
        for (const Dataflow::Edge &edge : m_flow.edges()) {
            if (m_unitOfNode[edge.from] != m_unitOfNode[edge.to])
                m_graph.edges.push_back(
                    {m_unitOfNode[edge.from], m_unitOfNode[edge.to], edge.tensor->shape});
        }
        addInputs();
        addBodyResults();
        m_graph.nodes = int(m_nodes.size());
        return std::move(m_graph);
    }

private:
    // For each node, the first of those that it shares a row with, directly or not.
    std::vector<int> fusedGroups() const
    {
        std::vector<int> firsts(m_nodes.size());
        std::iota(firsts.begin(), firsts.end(), 0);
        const auto firstOf = [&](int node) {
            while (firsts[node] != node)
                node = firsts[node] = firsts[firsts[node]];
            return node;
        };
        for (size_t row = 0; m_attachment && row < m_attachment->nodes.size(); ++row) {
            for (const int node : m_attachment->nodes[row]) {
                const auto [first, later] =
                    std::minmax({firstOf(node), firstOf(m_attachment->nodes[row].first())});
                firsts[later] = first;
            }
        }
        for (int node = 0; node < std::ssize(firsts); ++node)
            firsts[node] = firstOf(node);
        return firsts;
    }

    void addNodes()
    {
        const std::vector<int> firsts = fusedGroups();
        for (int index = 0; index < std::ssize(m_nodes); ++index) {
            const Layer &node = m_nodes[index];
            const bool isFirst = firsts[index] == index;
            m_unitOfNode[index] = isFirst ? int(m_graph.units.size()) : m_unitOfNode[firsts[index]];
            GraphUnit &unit =
                isFirst ? m_graph.units.emplace_back() : m_graph.units[m_unitOfNode[index]];
            if (!isFirst)
                unit.kind = GraphBox::Kind::Fused;
            else if (node.role == Role::Conversion)
                unit.kind = GraphBox::Kind::Conversion;
            unit.module = isFirst ? node.module : commonModule(unit.module, node.module);
            unit.types += node.type;
            unit.nodeNames += node.name;
            if (isFirst || (node.workload && isMatrixWork(node.workload->geometry.op))) {
                unit.name = node.name;
                unit.shapes = node.workload ? describeShapes(node.workload->geometry) : QString();
            }
        }
    }

    int unitOfRow(int row) const
    {
        if (!m_attachment)
            return m_unitOfNode[row];
        return m_attachment->nodes[row].isEmpty() ? -1
                                                  : m_unitOfNode[m_attachment->nodes[row].first()];
    }

    void addRow(GraphUnit &unit, int row) const
    {
        unit.layers += row;
        unit.figures += figuresOf(m_run, m_run.layers()[row]);
    }

    // One that the runtime added runs just before the row that it serves, or just after it.
    bool addConversion(int row)
    {
        const Layer &layer = m_run.layers()[row];
        if (layer.role != Role::Conversion)
            return false;
        const bool follows =
            layer.name.contains(u"output ", Qt::CaseInsensitive) || layer.type.endsWith(u"Output");
        constexpr int furthest = 16;
        for (int distance = 1; distance <= furthest; ++distance) {
            const int other = follows ? row - distance : row + distance;
            const int served =
                other >= 0 && other < std::ssize(m_run.layers()) ? unitOfRow(other) : -1;
            if (served < 0)
                continue;
            const int own = int(m_graph.units.size());
            m_graph.units.push_back({GraphBox::Kind::Conversion,
                                     layer.name,
                                     m_graph.units[served].module,
                                     {layer.type},
                                     {layer.name}});
            addRow(m_graph.units.back(), row);
            m_graph.edges.push_back(follows ? UnitEdge{served, own} : UnitEdge{own, served});
            m_graph.hasPlacedConversions = true;
            return true;
        }
        return false;
    }

    // Weights are inputs too, but never the first of a node that nothing feeds.
    void addInputs()
    {
        QHash<QString, int> inputs;
        QSet<QString> written;
        for (int node = 0; node < std::ssize(m_nodes); ++node) {
            const Tensor first = m_nodes[node].inputs.value(0);
            if (m_flow.producersOf(node).isEmpty() && !first.name.isEmpty()
                && !inputs.contains(first.name)) {
                inputs[first.name] = int(m_graph.units.size());
                m_graph.units.push_back({.kind = GraphBox::Kind::Input, .name = first.name});
            }
            for (const Tensor &tensor : m_nodes[node].inputs) {
                if (inputs.contains(tensor.name) && !written.contains(tensor.name))
                    m_graph.edges.push_back(
                        {inputs[tensor.name], m_unitOfNode[node], tensor.shape});
            }
            for (const Tensor &tensor : m_nodes[node].outputs) {
                if (inputs.contains(tensor.name))
                    written += tensor.name;
            }
        }
    }

    // A branch or a loop is followed by its body, in a module named after it, whose results it
    // yields.
    void addBodyResults()
    {
        static const QStringList owners = {"if", "loop", "scan", "while"};
        for (int owner = 0; owner < std::ssize(m_nodes); ++owner) {
            const Layer &node = m_nodes[owner];
            if (!owners.contains(node.type, Qt::CaseInsensitive))
                continue;
            const QString outer = node.module.isEmpty() ? QString() : node.module + '/';
            const auto isInBody = [&](const Layer &other) {
                return other.module.startsWith(outer + node.name.section(u'/', -1))
                       || other.module.startsWith(outer + node.type + '_');
            };
            for (int inner = owner + 1; inner < std::ssize(m_nodes) && isInBody(m_nodes[inner]);
                 ++inner) {
                if (m_flow.consumersOf(inner).isEmpty()
                    && m_unitOfNode[inner] != m_unitOfNode[owner])
                    m_graph.edges.push_back({m_unitOfNode[inner], m_unitOfNode[owner]});
            }
        }
    }

    const RunView &m_run;
    const Attachment *m_attachment;
    const std::vector<Layer> &m_nodes;
    const Dataflow m_flow;
    const std::stop_token &m_stop;
    std::vector<int> m_unitOfNode;
    UnitGraph m_graph;
};

} // namespace

bool hasGraph(const RunView &run)
{
    return run.run->attachment || Dataflow::hasEdges(run.layers());
}

UnitGraph unitGraphOf(const RunView &run, const std::stop_token &stop)
{
    return UnitBuilder(run, stop).build();
}

} // namespace Layerscope
