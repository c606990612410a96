#include "graphtable.h"

#include "graphboxes.h"
#include "tr.h"

namespace Layerscope {
namespace {

QString kindKey(GraphBox::Kind kind)
{
    static const QStringList keys = {"node", "conversion", "input", "fused", "module", "module"};
    return keys[qsizetype(kind)];
}

QString columnKeyOf(GraphMetric metric)
{
    static const QStringList keys = {{}, "time_s", "flops", "parameters", "roof_share", {}};
    return keys[qsizetype(metric)];
}

Record edgeRecords(const FoldedGraph &graph)
{
    QVariantList edges;
    for (const UnitEdge &edge : graph.edges())
        edges += toVariant({{"from", graph[edge.from].name()},
                            {"to", graph[edge.to].name()},
                            {"shape", orNull(shapeText(edge.shape.value_or(Shape()), u'x'))}});
    return {{"edges", edges}};
}

} // namespace

std::shared_ptr<ColumnsModel> graphTable(const Caption &caption, RunId run,
                                         const std::shared_ptr<const FoldedGraph> &graph,
                                         GraphMetric metric)
{
    using Item = FoldedGraph::Item;
    const auto cells = [&](auto get) {
        return [=](int row) { return Cell(get((*graph)[graph->parts()[row]])); };
    };
    const auto shownWith = [&](GraphMetric own) { return shownIf(own == metric); };
    const std::optional<double> allS = graph ? graph->whole().timeS : std::nullopt;
    const QList<Column> columns = {
        {"name", Tr::tr("Part"), Unit::None, Tr::tr("A node, a fused group or a folded module"),
         cells([](const Item &item) { return item.name(); })},
        {"kind", Tr::tr("Kind"), Unit::None, Tr::tr("Node, conversion, fused or module"),
         cells([](const Item &item) { return kindKey(item.kind()); }), Visibility::Optional},
        {"types", Tr::tr("Types"), Unit::None, Tr::tr("Of its nodes, the commonest first"),
         [=](int row) { return typesIn(*graph, graph->parts()[row]).join(", "); },
         shownWith(GraphMetric::Type)},
        {"nodes", Tr::tr("Nodes"), Unit::Count, Tr::tr("In it"),
         cells([](const Item &item) { return item.nodes; }), Visibility::Optional},
        {"time_s", Tr::tr("Time"), Unit::Seconds,
         Tr::tr("Of its rows; blank if the profile has none"),
         cells([](const Item &item) { return item.figures.timeS; }),
         shownIf(metric == GraphMetric::Time || metric == GraphMetric::RoofShare)},
        {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the sum of listed layers"),
         cells([=](const Item &item) {
             return item.figures.timeS && allS > 0 ? Cell(*item.figures.timeS / *allS) : Cell();
         }),
         shownWith(GraphMetric::Time)},
        {"flops", Tr::tr("FLOPs"), Unit::Flops, Tr::tr("Nominal and forward"),
         cells([](const Item &item) {
             return Cell(item.figures.flops).marked(Emphasis::AtLeast, item.figures.lacksFlops);
         }),
         shownWith(GraphMetric::Flops)},
        {"parameters", Tr::tr("Parameters"), Unit::Count, Tr::tr("Weight elements"),
         cells([](const Item &item) {
             return Cell(item.figures.parameters)
                 .marked(Emphasis::Inferred, item.figures.hasDerivedParameters);
         }),
         shownWith(GraphMetric::Parameters)},
        {"roof_share", Tr::tr("Of roof"), Unit::Share,
         Tr::tr("Its least time on the device, over its time"),
         cells([](const Item &item) { return item.figures.shareOfRoof(); }),
         shownWith(GraphMetric::RoofShare)}};
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption, "parts", columns, graph ? graph->parts().size() : 0, columnKeyOf(metric),
        [=](int row) { return LayerSet{run, graph->layersIn(graph->parts()[row])}; },
        [=] { return graph ? edgeRecords(*graph) : Record{{"edges", QVariantList()}}; }});
}

} // namespace Layerscope
