#include "dataflow.h"
#include "graph/layout/layeredlayout.h"
#include "graphscene.h"
#include "testing.h"

#include <random>

using namespace Layerscope;
using namespace Layerscope::Testing;
using namespace Layerscope::Layered;

namespace {

constexpr Node usualNode{50, 50, 30};

// Blocks of six: an input, three projections, their join, and a sum with the input. Node 0 is a
// mask.
std::vector<Layered::Edge> transformer(int blocks)
{
    std::vector<Layered::Edge> edges;
    for (int block = 0, input = 1; block < blocks; ++block, input += 6) {
        for (int projection = 1; projection <= 3; ++projection)
            edges.insert(edges.end(),
                         {{input, input + projection}, {input + projection, input + 4}});
        edges.insert(
            edges.end(),
            {{0, input + 4}, {input + 4, input + 5}, {input, input + 5}, {input + 5, input + 6}});
    }
    return edges;
}

std::vector<Layered::Edge> chain(int nodes, int skip = 1)
{
    std::vector<Layered::Edge> edges;
    for (int node = 0; node + 1 < nodes; ++node) {
        edges.push_back({node, node + 1});
        if (skip > 1 && node + skip < nodes)
            edges.push_back({node, node + skip});
    }
    return edges;
}

// Empty if the layout is sound.
QString faultOf(const std::vector<Node> &nodes, const std::vector<Layered::Edge> &edges)
{
    const Layout layout = layOut(nodes, edges);
    QList<QRectF> rects;
    for (size_t node = 0; node < nodes.size(); ++node) {
        const QRectF rect(layout.tops[node] - QPointF(nodes[node].left, 0),
                          QSizeF(nodes[node].left + nodes[node].right, nodes[node].height));
        if (std::ranges::any_of(rects, [&](const QRectF &other) { return other.intersects(rect); })
            || !layout.bounds.contains(rect))
            return QString("node %1 overlaps another, or the border").arg(node);
        rects += rect;
    }
    std::vector<Layered::Edge> drawn = layout.stubs;
    for (const Route &route : layout.routes) {
        if (route.kind != Route::Kind::Trunk)
            drawn.push_back({route.from, route.to});
        for (qsizetype point = 1; point < route.points.size(); ++point) {
            const QRectF span = QRectF(route.points[point - 1], route.points[point])
                                    .normalized()
                                    .adjusted(-1, 0.1, 1, -0.1);
            if (std::ranges::any_of(rects,
                                    [&](const QRectF &rect) { return rect.intersects(span); }))
                return QString("an edge from %1 crosses a node").arg(route.from);
        }
    }
    return std::ranges::is_permutation(drawn, edges) ? QString() : "the routes are not the edges";
}

QStringList partsOf(const Answer &answer)
{
    QStringList names;
    for (int row = 0; row < answer.main().rowCount(); ++row)
        names += answer.main().cell(row, "name").value.toString();
    return names;
}

RunViews smallNet()
{
    return runsOf({loadFixture("onnx/smallnet.onnx", {.settings = {{"batch", "1"}}})});
}

} // namespace

class TestGraph : public QObject
{
    Q_OBJECT

private slots:
    void edgesMayComeLate()
    {
        std::vector<Layer> layers(600);
        for (size_t index = 0; index < layers.size(); ++index)
            layers[index].outputs = {{QString::number(index)}};
        QVERIFY(!Dataflow::hasEdges(layers));
        layers.back().inputs = {{"0"}};
        QVERIFY(Dataflow::hasEdges(layers));
    }
    void nothingOverlapsInAnyGraph()
    {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            const auto below = [&](size_t limit) { return int(random() % limit); };
            std::vector<Node> nodes(1 + below(40));
            for (Node &node : nodes)
                node = {5.0 + below(100), 5.0 + below(100), 10.0 + below(80)};
            // Odd seeds have cycles.
            std::vector<Layered::Edge> edges;
            for (int tries = below(3 * nodes.size()); tries > 0; --tries) {
                const Layered::Edge edge{below(nodes.size()), below(nodes.size())};
                if ((edge.from < edge.to || (seed % 2 == 1 && edge.from != edge.to))
                    && std::ranges::count(edges, edge) == 0)
                    edges.push_back(edge);
            }
            QCOMPARE(faultOf(nodes, edges) + QString::number(seed), QString::number(seed));
        }
    }

    void aDeepNetworkIsNoWiderThanAShallowOne()
    {
        const auto widthOf = [](int nodes, const std::vector<Layered::Edge> &edges) {
            return layOut(std::vector(nodes, usualNode), edges).bounds.width();
        };
        QCOMPARE(faultOf(std::vector(62, usualNode), transformer(10)), QString());
        QCOMPARE(widthOf(6002, transformer(1000)), widthOf(20, transformer(3)));
        QCOMPARE(widthOf(5000, chain(5000)), 100);
        // Each skip overlaps the next ones, which could push them ever further out.
        QVERIFY(widthOf(5000, chain(5000, 4)) < 6 * 100);
    }

    void routesGrowOnlyWithTheGraph()
    {
        const auto pointsOf = [](const Layout &layout) {
            qsizetype points = 0;
            for (const Route &route : layout.routes)
                points += route.points.size();
            return points;
        };
        const Layout masked = layOut(std::vector(6002, usualNode), transformer(1000));
        QVERIFY(masked.stubs.empty());
        QVERIFY(pointsOf(masked) < 60'020);

        std::vector<Layered::Edge> training = chain(2000);
        for (int node = 0; node < 990; ++node)
            training.push_back({node, 1999 - node});
        QCOMPARE(layOut(std::vector(2000, usualNode), training).stubs.size(), 990);
    }

    void modulesFoldWithTheirTotals()
    {
        const Answer answer = answerOn("graph", smallNet(), {{"open", "."}});
        QCOMPARE(partsOf(answer),
                 QStringList({"stem", "/pool/MaxPool", "body", "/Reshape", "/head/Gemm"}));
        // A 3×3 convolution from 3 channels to 16 with a bias; 48×48 of them, and a ReLU for each.
        VERIFY_NEAR(answer.main().cell(0, "parameters").value.toDouble(), 16 * 28);
        VERIFY_NEAR(answer.main().cell(0, "flops").value.toDouble(), 16 * 48 * 48 * (2 * 27 + 1));
        VERIFY_CONTAINS(answer.main().caption().headline, "stem computes the most");

        const ChartSpec chart = answer.chart();
        const auto stem = std::ranges::find(chart.graph->boxes, "stem", &GraphBox::key);
        QCOMPARE(stem->shape, "1×16×48×48");
        QCOMPARE(stem->color, chart.series.first().color);
        QCOMPARE(chart.graph->routes.size(), 5);
    }

    void anOpenModuleHoldsItsParts()
    {
        for (const QVariantMap &state :
             {QVariantMap{{"open", "body"}}, {{"open", "."}, {"filter", "globalaverage"}}}) {
            const Answer answer = answerOn("graph", smallNet(), state);
            QCOMPARE(partsOf(answer).filter("/body/").size(), 4);
            const ChartSpec chart = answer.chart();
            const QRectF body = std::ranges::find(chart.graph->boxes, "body", &GraphBox::key)->rect;
            for (const GraphBox &box : chart.graph->boxes)
                QCOMPARE(body.intersects(box.rect), box.key.contains("body"));
        }
    }

    void anOperatorThatWorksInPlaceStaysInLine()
    {
        const ProfilePtr net = loadText(R"(name: "n"
            op { name: "conv" type: "Conv" input: "data" input: "w" output: "y" }
            op { name: "relu" type: "Relu" input: "y" output: "y" }
            op { name: "fc" type: "FC" input: "y" output: "z" })")
                                   .profile;
        const QByteArray json = toJson(answerOn("graph", runsOf({net})).main().toRecord())
                                    .simplified()
                                    .replace(" ", "");
        VERIFY_CONTAINS(
            QString(json),
            R"({"from":"conv","to":"relu","shape":null},{"from":"relu","to":"fc","shape":null},{"from":"data","to":"conv")");
    }
};

QTEST_GUILESS_MAIN(TestGraph)
#include "tst_graph.moc"
