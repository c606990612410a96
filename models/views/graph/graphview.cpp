#include "graphview.h"

#include "graphboxes.h"
#include "graphtable.h"
#include "notices.h"
#include "roofline.h"
#include "scenebuilder.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct GraphOptions
{
    GraphMetric metric = GraphMetric::Likeliest;
    QString openModules; // One to a line; a flag has commas between them.
    bool opensAll = false;
    QString filter;
};

bool haveGraphs(const RunViews &runs)
{
    return std::ranges::any_of(runs, hasGraph);
}

QString graphHeadline(const FoldedGraph &graph, GraphMetric metric)
{
    const QString nodes = Tr::tr("%Ln node(s)", nullptr, graph.graph().nodes);
    if (metric == GraphMetric::Type)
        return Tr::tr("%1; the commonest types are %2.")
            .arg(nodes, listed(typesIn(graph, FoldedGraph::root).mid(0, 3)));
    const auto weightOf = [&](int part) {
        const Figures &figures = graph[part].figures;
        return metric == GraphMetric::RoofShare ? figures.savingS : valueOf(figures, metric);
    };
    const int top = std::ranges::max(graph.parts(), {}, weightOf);
    if (weightOf(top) <= 0) {
        if (metric == GraphMetric::Time)
            return Tr::tr(
                "This model has no times; open its profile, and attach the model to that.");
        return metric == GraphMetric::RoofShare
                   ? Tr::tr("No node has a share of the roof: that needs times, shapes and the "
                            "device’s peaks.")
                   : Tr::tr("The file gives no such figure for any node.");
    }
    const QString name = shortened(graph[top].name(), 60);
    const QString value = formatQuantity(*valueOf(graph[top].figures, metric), unitOf(metric));
    if (metric == GraphMetric::RoofShare)
        return Tr::tr(
                   "%1 has most to gain: it reaches %2 of its roof, and at the roof would save %3.")
            .arg(name, value, formatTime(*weightOf(top)));
    const double all = *valueOf(graph.whole(), metric);
    QString text = Tr::tr("Of the %1 parts in view, %2 has the most parameters: %3, or %4 of %5.");
    if (metric == GraphMetric::Time)
        text =
            Tr::tr("Of the %1 parts in view, %2 takes the most time: %3, or %4 of the layers’ %5.");
    else if (metric == GraphMetric::Flops)
        text = Tr::tr("Of the %1 parts in view, %2 computes the most: %3, or %4 of %5.");
    return text.arg(formatCount(graph.parts().size()), name, value,
                    formatShare(*weightOf(top) / all), formatQuantity(all, unitOf(metric)));
}

Caption graphCaption(const RunView &run, const FoldedGraph &graph, GraphMetric metric,
                     const TextFilter &search)
{
    const UnitGraph &units = graph.graph();
    QStringList notices;
    if (!search.isEmpty())
        notices +=
            Tr::tr("“%1” is found in %Ln part(s).", nullptr, graph.matches()).arg(search.text());
    if (metric == GraphMetric::Time && units.untimedNodes > 0 && units.untimedNodes < units.nodes
        && run.run->attachment)
        notices += Tr::tr("The profile has no row for %Ln node(s), drawn hollow.", nullptr,
                          units.untimedNodes);
    if (units.leftOut.timeS > 0)
        notices += Tr::tr("The graph has no matching node for %Ln layer(s) with %1.", nullptr,
                          units.leftOut.layers)
                       .arg(formatTime(*units.leftOut.timeS));
    if (units.hasPlacedConversions)
        notices += Tr::tr(
            "A conversion that the runtime added stands beside the row that it ran next to.");
    if (metric == GraphMetric::Flops)
        notices += unknownCostNotice(run);
    if (metric == GraphMetric::RoofShare)
        notices += roofNotices({run}) << aboveRoofNotice(run, farAboveRoof);
    notices.removeAll(QString());
    return {Tr::tr("Graph: %1").arg(run.label), graphHeadline(graph, metric),
            notices + sourceNotices({run}), sourceFiles({run})};
}

Answer answerGraph(const Subject &subject, const GraphOptions &options, const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    const auto found = std::ranges::find_if(runs, hasGraph);
    if (found == runs.end()) {
        const bool hasOnlyParameters = runs.size() == 1 && runs.first().layers().empty();
        const Caption caption{.headline =
                                  hasOnlyParameters
                                      ? Tr::tr("There is no graph, since the file has no "
                                               "operators; Layers lists its parameters.")
                                      : Tr::tr("A graph needs a model, TensorRT’s layer "
                                               "information, or a profile with a model attached.")};
        return {.tables = {{"main", Tr::tr("Parts"),
                            graphTable(caption, RunId::None, nullptr, options.metric)}},
                .chart = [=] { return ChartSpec{caption}; },
                .isWorthReporting = false};
    }

    const RunView &run = *found;
    const TextFilter search(options.filter);
    const QStringList open = options.openModules.split(u'\n', Qt::SkipEmptyParts)
                             + options.openModules.split(u',', Qt::SkipEmptyParts);
    const auto graph = std::make_shared<const FoldedGraph>(
        unitGraphOf(run, stop), FoldedGraph::Choice{open, options.opensAll, search});
    const GraphMetric metric =
        options.metric == GraphMetric::Likeliest ? likeliestMetric(*graph) : options.metric;
    const Caption caption = graphCaption(run, *graph, metric, search);
    const auto chart = [=, id = run.id] {
        const GraphColoring coloring(*graph, metric);
        auto scene = std::make_shared<GraphScene>(sceneOf(*graph, coloring, stop));
        scene->run = id;
        return ChartSpec{.caption = caption, .series = coloring.legend(), .graph = scene};
    };
    // More could not be read on a page.
    constexpr qsizetype mostReported = 100;
    return {.tables = {{"main", Tr::tr("Parts"), graphTable(caption, run.id, graph, metric)}},
            .chart = chart,
            .isWorthReporting = graph->parts().size() <= mostReported};
}

} // namespace

View graphView()
{
    View view{.name = "graph",
              .title = Tr::tr("Graph"),
              .purpose = Tr::tr("Show the model’s graph, coloured by time, FLOPs or parameters."),
              .takes = View::Takes::CurrentRun,
              .fits = haveGraphs,
              .sections = eachRunAlone};
    const Option color{.key = "color_by",
                       .title = Tr::tr("&Colour"),
                       .choices = {{"auto", Tr::tr("Automatic")},
                                   {"time", Tr::tr("Time")},
                                   {"flops", Tr::tr("FLOPs")},
                                   {"parameters", Tr::tr("Parameters")},
                                   {"roof-share", Tr::tr("Share of the roof")},
                                   {"type", Tr::tr("Type")}},
                       .flag = {"color-by", "WHAT",
                                Tr::tr("For graph: time, flops, parameters, roof-share or type.")}};
    const Option open{.key = "open",
                      .title = Tr::tr("Open modules"),
                      .flag = {"open", "MODULE,...", Tr::tr("For graph: open these modules.")}};
    const Option openAll{
        .key = "open_all",
        .title = Tr::tr("Open &all"),
        .flag = {"open-all", {}, Tr::tr("For graph: open every module."), {{"open_all", true}}}};
    Option search = filterOption();
    search.title = Tr::tr("Search");
    view.controls = {{"color_by"}, {"open_all"}};
    view.define(answerGraph, {{&GraphOptions::metric, color},
                              {&GraphOptions::openModules, open},
                              {&GraphOptions::opensAll, openAll},
                              {&GraphOptions::filter, search}});
    return view;
}

} // namespace Layerscope
