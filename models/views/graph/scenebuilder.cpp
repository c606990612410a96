#include "scenebuilder.h"

#include "graphboxes.h"
#include "layout/layeredlayout.h"
#include "notices.h"
#include "tr.h"

#include <map>
#include <set>

namespace Layerscope {
namespace {

constexpr QSizeF boxSize(196, 38);
constexpr QSizeF inputSize(150, 20);
constexpr double modulePadding = 12;

class SceneBuilder
{
public:
    SceneBuilder(const FoldedGraph &graph, const GraphColoring &coloring,
                 const std::stop_token &stop)
        : m_graph(graph)
        , m_coloring(coloring)
        , m_stop(stop)
    {
        for (int row = 0; row < graph.parts().size(); ++row)
            m_rows[graph.parts()[row]] = row;
        for (const UnitEdge &edge : graph.edges())
            addEdge(edge);
    }

    GraphScene build() &&
    {
        m_scene.bounds = layOutModule(FoldedGraph::root).marginsAdded(QMarginsF() + modulePadding);
        place(FoldedGraph::root, {});
        return std::move(m_scene);
    }

private:
    // These stand for all that is outside a module.
    static constexpr int entry = -1;
    static constexpr int exit = -2;

    struct Module
    {
        std::set<Layered::Edge> edges; // Between items.
        QList<int> members; // The item of each node of the layout.
        std::vector<Layered::Node> nodes;
        Layered::Layout layout;
    };

    QList<int> pathTo(int item) const
    {
        QList<int> path;
        for (; item >= 0; item = m_graph[item].parent)
            path.prepend(item);
        return path;
    }

    // It leaves the modules around its source, joins two siblings, and enters those around its
    // target.
    void addEdge(const UnitEdge &edge)
    {
        const QList<int> from = pathTo(edge.from);
        const QList<int> to = pathTo(edge.to);
        const qsizetype fork = std::ranges::mismatch(from, to).in1 - from.begin();
        m_modules[from[fork - 1]].edges.insert({from[fork], to[fork]});
        for (qsizetype depth = fork + 1; depth < from.size(); ++depth)
            m_modules[from[depth - 1]].edges.insert({from[depth], exit});
        for (qsizetype depth = fork + 1; depth < to.size(); ++depth)
            m_modules[to[depth - 1]].edges.insert({entry, to[depth]});
        if (edge.shape && !edge.shape->isEmpty()
            && !m_shapes[edge.from].contains(shapeText(*edge.shape)))
            m_shapes[edge.from] += shapeText(*edge.shape);
    }

    Layered::Node nodeOf(int item)
    {
        if (item < 0)
            return {.pin = item == entry ? Layered::Node::Pin::Top : Layered::Node::Pin::Bottom};
        if (m_graph[item].isOpen) {
            const QRectF inside = layOutModule(item);
            return {modulePadding - inside.left(), modulePadding + inside.right(),
                    GraphBox::headerHeight + inside.height() + modulePadding / 2};
        }
        const QSizeF size = m_graph[item].kind() == GraphBox::Kind::Input ? inputSize : boxSize;
        return {size.width() / 2, size.width() / 2, size.height() + labelRoom(item)};
    }

    double labelRoom(int item) const { return m_shapes.contains(item) ? GraphBox::labelHeight : 0; }

    QRectF layOutModule(int item)
    {
        throwIfStopped(m_stop);
        Module &module = m_modules[item];
        module.members = m_graph[item].children;
        QHash<int, int> nodes;
        for (int node = 0; node < module.members.size(); ++node)
            nodes[module.members[node]] = node;
        std::vector<Layered::Edge> edges;
        for (const Layered::Edge &edge : module.edges) {
            for (const int end : {edge.from, edge.to}) {
                if (!nodes.contains(end)) {
                    nodes[end] = int(module.members.size());
                    module.members += end;
                }
            }
            edges.push_back({nodes[edge.from], nodes[edge.to]});
        }
        for (const int member : std::as_const(module.members))
            module.nodes.push_back(nodeOf(member));
        module.layout = Layered::layOut(module.nodes, edges, m_stop);
        return module.layout.bounds;
    }

    int addBox(int item, const Layered::Node &node, QPointF top)
    {
        const int index = int(m_scene.boxes.size());
        GraphBox &box = m_scene.boxes.emplace_back(boxOf(m_graph, item, m_coloring));
        box.rect = {top.x() - node.left, top.y(), node.left + node.right,
                    node.height - labelRoom(item)};
        box.axisX = top.x();
        box.shape = m_shapes.value(item).mid(0, 3).join(", ");
        box.row = m_rows.value(item, -1);
        if (m_graph[item].isOpen)
            place(item, top + QPointF(0, GraphBox::headerHeight));
        return index;
    }

    void place(int item, QPointF origin)
    {
        throwIfStopped(m_stop);
        const Module &module = m_modules[item];
        QList<int> boxes;
        for (qsizetype node = 0; node < module.members.size(); ++node) {
            const int member = module.members[node];
            boxes += member < 0
                         ? -1
                         : addBox(member, module.nodes[node], origin + module.layout.tops[node]);
        }
        for (const Layered::Route &route : module.layout.routes) {
            GraphRoute &own = m_scene.routes.emplace_back(GraphRoute{
                route.points.translated(origin), boxes[route.from], boxes.value(route.to, -1)});
            const bool isReversed = route.kind == Layered::Route::Kind::Reversed;
            if (isReversed)
                own.arrow = GraphRoute::Arrow::AtStart;
            else if (own.to < 0)
                own.arrow = GraphRoute::Arrow::None;
            // Through the room for the shape, and on to a module's border.
            if (const int upper = isReversed ? route.to : route.from;
                route.points.first().y()
                == module.layout.tops[upper].y() + module.nodes[upper].height)
                own.points.prepend(own.points.first()
                                   - QPointF(0, labelRoom(module.members[upper])));
            if (route.to >= 0 && module.members[route.to] == exit)
                own.points += own.points.last() + QPointF(0, modulePadding / 2);
            if (isReversed)
                own.points.translate(-modulePadding / 2, 0);
        }
        QMap<int, QStringList> stubs;
        for (const Layered::Edge &stub : module.layout.stubs)
            stubs[boxes[stub.to]] +=
                boxes[stub.from] < 0 ? Tr::tr("outside") : m_scene.boxes[boxes[stub.from]].title;
        stubs.remove(-1);
        for (const auto &[box, sources] : stubs.asKeyValueRange()) {
            m_scene.boxes[box].stub = Tr::tr("from %1").arg(listed(sources, 2));
            m_scene.boxes[box].toolTip +=
                '\n' + Tr::tr("Edges that are not drawn come from %1.").arg(listed(sources));
        }
    }

    const FoldedGraph &m_graph;
    const GraphColoring &m_coloring;
    const std::stop_token &m_stop;
    std::map<int, Module> m_modules; // Its entries stay where they are as it grows.
    QHash<int, QStringList> m_shapes; // Of what leaves an item.
    QHash<int, int> m_rows;
    GraphScene m_scene;
};

} // namespace

GraphScene sceneOf(const FoldedGraph &graph, const GraphColoring &coloring,
                   const std::stop_token &stop)
{
    return SceneBuilder(graph, coloring, stop).build();
}

} // namespace Layerscope
