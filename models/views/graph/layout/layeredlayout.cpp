#include "layeredlayout.h"

#include "ranks.h"

namespace Layerscope::Layered {
namespace {

struct Band
{
    double top = 0;
    double bottom = 0;
};

std::vector<Band> bandsOf(const Ranks &ranks, const std::vector<Node> &nodes)
{
    std::vector<Band> bands;
    double top = 0;
    for (const std::vector<int> &members : ranks.members) {
        double height = 0;
        double sideways = 0;
        for (const int member : members) {
            const Vertex &vertex = ranks.vertices[member];
            height = std::max(height, vertex.isOfTrunk ? 0 : nodes[member].height);
            for (const int lower : vertex.below)
                sideways = std::max(sideways, std::abs(ranks.vertices[lower].x - vertex.x));
        }
        bands.push_back({top, top + height});
        // Edges that go far sideways need room to be told apart.
        top += height + std::min(12 + sideways / 12, 70.0);
    }
    return bands;
}

// A straight stretch needs only its ends.
void extend(QPolygonF &points, QPointF point)
{
    if (points.size() >= 2 && points.last().x() == point.x()
        && points[points.size() - 2].x() == point.x())
        points.last() = point;
    else if (points.isEmpty() || points.last() != point)
        points += point;
}

void addRoutes(Layout &layout, const Bundle &bundle, const Ranks &ranks,
               const std::vector<Band> &bands, double sourceHeight)
{
    const Vertex &source = ranks.vertices[bundle.source];
    const auto lowerEnd = [&](const Vertex &vertex) {
        return QPointF(vertex.x, bands[vertex.rank].bottom);
    };
    QPolygonF start = {layout.tops[bundle.source] + QPointF(0, sourceHeight)};
    extend(start, lowerEnd(source));
    QPolygonF trunk = start;
    for (const int member : bundle.trunk) {
        const Vertex &vertex = ranks.vertices[member];
        extend(trunk, {vertex.x, bands[vertex.rank].top});
        extend(trunk, lowerEnd(vertex));
    }
    if (bundle.targets.size() == 1) {
        extend(trunk, layout.tops[bundle.targets.front()]);
        layout.routes.push_back(
            bundle.isReversed
                ? Route{trunk, bundle.targets.front(), bundle.source, Route::Kind::Reversed}
                : Route{trunk, bundle.source, bundle.targets.front()});
        return;
    }
    if (!bundle.trunk.empty())
        layout.routes.push_back({trunk, bundle.source, -1, Route::Kind::Trunk});
    for (const int target : bundle.targets) {
        const int passed = ranks.vertices[target].rank - source.rank - 1;
        QPolygonF points =
            passed == 0 ? start : QPolygonF{lowerEnd(ranks.vertices[bundle.trunk[passed - 1]])};
        extend(points, layout.tops[target]);
        layout.routes.push_back({points, bundle.source, target});
    }
}

} // namespace

Layout layOut(const std::vector<Node> &nodes, const std::vector<Edge> &edges,
              const std::stop_token &stop)
{
    if (nodes.empty())
        return {};
    Ranks ranks = rankNodes(nodes, edges);
    orderRanks(ranks, stop);
    placeVertices(ranks, stop);
    const std::vector<Band> bands = bandsOf(ranks, nodes);

    Layout layout{.stubs = ranks.stubs};
    layout.bounds.setBottom(bands.back().bottom);
    for (const Vertex &vertex : ranks.vertices) {
        if (!vertex.isOfTrunk)
            layout.tops.emplace_back(vertex.x, bands[vertex.rank].top);
        layout.bounds.setLeft(std::min(layout.bounds.left(), vertex.x - vertex.left));
        layout.bounds.setRight(std::max(layout.bounds.right(), vertex.x + vertex.right));
    }
    for (const Bundle &bundle : ranks.bundles)
        addRoutes(layout, bundle, ranks, bands, nodes[bundle.source].height);
    return layout;
}

} // namespace Layerscope::Layered
