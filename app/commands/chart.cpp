#include "breakdownchart.h"
#include "chartexport.h"
#include "command.h"
#include "comparecharts.h"
#include "diffchart.h"
#include "estimatechart.h"
#include "layerschart.h"
#include "rooflinechart.h"
#include "savefile.h"
#include "scalingchart.h"
#include "tuningchart.h"

namespace Layerscope {
namespace {

ChartSpec drawLayers(Invocation &invocation, const QStringList &paths)
{
    const RunViews runs = invocation.readAndPickCurrent(paths);
    if (runs.size() > 1)
        printMessage(Tr::tr("The chart shows “%1”; --run and --batch pick another run.")
                         .arg(runs.first().label));
    LayerModel model;
    fillLayers(model, invocation, runs.first(1));
    const auto measure = invocation.choice("icicle", {"time", "flops", "parameters"});
    return measure ? breakdownChart(model, Measure(*measure)) : layersChart(model);
}

ChartSpec drawScaling(Invocation &invocation, const QStringList &paths)
{
    const RunViews runs = invocation.readAndPick(paths);
    const auto metric = ScalingMetric(
        invocation.choice("metric", {"latency", "throughput", "per-sample"}).value_or(0));
    if (invocation.isSet("stacked") && metric == ScalingMetric::Throughput)
        failUsage(Tr::tr("throughputs do not add up, so they cannot be stacked"));
    ScalingModel model;
    ScalingModel::Query query{runs, budgetOf(invocation)};
    if (invocation.savedView().views["scaling"]["scope"].toString() == u"selection") {
        const LayerSet selection = invocation.savedSelection();
        if (selection.layers.isEmpty())
            throw CommandError(ExitStatus::Failed,
                               Tr::tr("the workspace’s selected layers are not there"));
        query.layersRun = *findRun(invocation.workspace().runs(), selection.run);
        query.layers = selection.layers;
    }
    model.setQuery(query);
    return invocation.isSet("stacked")
               ? stackedScalingChart(model, metric, invocation.savedView().selection.run)
               : scalingChart(model, metric);
}

ChartSpec drawCompare(Invocation &invocation, const QStringList &paths)
{
    const RunViews runs = invocation.readAndPick(paths);
    CompareModel model;
    fillCompare(model, invocation, runs);
    if (!invocation.isSet("scatter"))
        return compareBarsChart(model);
    return compareScatterChart(model, invocation.runNamedBy("scatter", model.comparison().runs));
}

ChartSpec drawEstimate(Invocation &invocation, const QStringList &paths)
{
    EstimateModel model;
    fillEstimate(model, invocation, paths);
    return estimateChart(model);
}

ChartSpec drawDiff(Invocation &invocation, const QStringList &paths)
{
    DiffModel model;
    fillDiff(model, invocation, paths);
    return diffChart(model);
}

ChartSpec drawRoofline(Invocation &invocation, const QStringList &paths)
{
    RooflineModel model;
    const bool withTicked =
        invocation.savedView().views["roofline"]["scope"].toString() == u"ticked";
    model.setRuns(invocation.readAndPickCurrent(paths, withTicked));
    return rooflineChart(model);
}

ChartSpec drawTuning(Invocation &invocation, const QStringList &paths)
{
    const auto axis = TuningAxis(invocation.choice("against", {"trials", "time"}).value_or(0));
    TuningModel model;
    model.setRuns(invocation.readAndPick(paths), TextFilter(invocation.value("filter")));
    const LayerSet selection = invocation.savedSelection();
    const RunView *run = findRun(model.runs(), selection.run);
    return tuningChart(model, run ? model.rowsOf(*run, selection.layers).value(0, -1) : -1, axis);
}

struct ChartKind
{
    QString name;
    ChartSpec (*draw)(Invocation &, const QStringList &paths);
};

const QList<ChartKind> chartKinds = {{"layers", drawLayers},   {"scaling", drawScaling},
                                     {"compare", drawCompare}, {"estimate", drawEstimate},
                                     {"diff", drawDiff},       {"roofline", drawRoofline},
                                     {"tuning", drawTuning}};

QString kindNames()
{
    QStringList names;
    for (const ChartKind &kind : chartKinds)
        names += kind.name;
    return names.join(u'|');
}

ChartPage pageOf(const Invocation &invocation)
{
    ChartPage page;
    if (invocation.isSet("size")) {
        const Shape sides = parseShape(invocation.value("size")).value_or(Shape());
        const auto fits = [](qint64 side, int least, int most) {
            return side >= least && side <= most;
        };
        constexpr QSize least = ChartPage::smallest;
        constexpr QSize most = ChartPage::largest;
        if (sides.size() != 2 || !fits(sides[0], least.width(), most.width())
            || !fits(sides[1], least.height(), most.height())) {
            failUsage(Tr::tr("--size takes WIDTHxHEIGHT from %1x%2 to %3x%4")
                          .arg(least.width())
                          .arg(least.height())
                          .arg(most.width())
                          .arg(most.height()));
        }
        page.size = {int(sides[0]), int(sides[1])};
    }
    if (invocation.isSet("scale")) {
        page.scale = invocation.value("scale").toDouble();
        if (std::isnan(page.scale) || page.scale < 1 || page.scale > ChartPage::largestScale)
            failUsage(Tr::tr("--scale takes a number from 1 to %1").arg(ChartPage::largestScale));
    }
    return page;
}

ExitStatus run(Invocation &invocation)
{
    const auto kind =
        std::ranges::find(chartKinds, invocation.arguments().value(0), &ChartKind::name);
    if (kind == chartKinds.end())
        failUsage(Tr::tr("name the chart first: %1").arg(kindNames()));
    const QString path = invocation.value("output");
    const auto format = chartFormatOf(path);
    if (!format)
        failUsage(Tr::tr("-o must name a file that ends in .png, .svg or .pdf"));
    const ChartPage page = pageOf(invocation);

    ChartSpec spec = kind->draw(invocation, invocation.arguments().sliced(1));
    if (spec.isEmpty())
        throw CommandError(ExitStatus::Failed,
                           Tr::tr("nothing to draw. %1").arg(spec.caption.headline));
    if (invocation.isSet("title"))
        spec.caption.title = invocation.value("title");
    if (const auto failure =
            saveFile(path, chartFile(spec, page, *format), invocation.inputPaths()))
        throw CommandError(ExitStatus::Failed, *failure);
    return invocation.inputStatus();
}

} // namespace

Command chartCommand()
{
    const Options own = {
        {{"o", "output"}, Tr::tr("The file to write: .png, .svg or .pdf."), "FILE"},
        {"size", Tr::tr("In pixels; 900x560 unless given."), "WxH"},
        {"scale", Tr::tr("A PNG’s resolution; 2 unless given."), "N"},
        {"title", Tr::tr("Replace the title."), "TEXT"},
        {"icicle", Tr::tr("For layers: an icicle of time, flops or parameters."), "WHAT"},
        {"against", Tr::tr("For tuning: trials or time. --filter picks the workload."), "WHAT"},
        {"metric", Tr::tr("For scaling: latency, throughput or per-sample."), "WHAT"},
        {"stacked", Tr::tr("For scaling: stack the layer types.")},
        {"scatter", Tr::tr("For compare: plot this run against the baseline."), "RUN"},
    };
    return {"chart",
            kindNames() + " FILE... -o OUT [OPTIONS]",
            Tr::tr("Write a chart as PNG, SVG or PDF."),
            own + layersOptions() + scalingOptions() + compareOptions() + estimateOptions()
                + diffOptions() + inputOptions(),
            run,
            true};
}

} // namespace Layerscope
