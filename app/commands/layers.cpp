#include "command.h"
#include "layermodel.h"
#include "output.h"
#include "parametersmodel.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    const RunViews runs = invocation.readAndPick(invocation.arguments());
    if (invocation.isSet("parameters")) {
        if (output.isJson() && runs.size() > 1)
            failUsage(Tr::tr("--parameters with --json takes one run; pick it with --run"));
        for (const RunView &one : runs) {
            ParametersModel model;
            model.setRun(one);
            output.print(model);
        }
        return invocation.inputStatus();
    }
    const auto printRuns = [&](const RunViews &some) {
        LayerModel model;
        fillLayers(model, invocation, some);
        sortAsAsked(model, invocation);
        output.print(model);
    };
    if (output.isJson()) {
        printRuns(runs);
    } else {
        for (const RunView &one : runs)
            printRuns({one});
    }
    return invocation.inputStatus();
}

} // namespace

QCommandLineOption filterOption()
{
    return {"filter", Tr::tr("Only rows that contain all of these words."), "TEXT"};
}

QCommandLineOption sortOption()
{
    return {"sort",
            Tr::tr("Sort by this column, named as in the CSV: numbers largest first, unless "
                   "KEY:ascending or KEY:descending says."),
            "KEY"};
}

void sortAsAsked(TableModel &model, const Invocation &invocation)
{
    QString key = invocation.value("sort");
    const QString direction = key.section(u':', -1);
    const bool hasDirection = direction == u"ascending" || direction == u"descending";
    if (hasDirection)
        key = key.section(u':', 0, -2);
    const int column = model.columnOf(key);
    if (column < 0 && invocation.isGiven("sort"))
        failUsage(Tr::tr("there is no column “%1” to sort by").arg(key));
    if (column < 0)
        return;
    const bool ascends =
        hasDirection ? direction == u"ascending" : model.columns()[column].unit == Unit::None;
    model.sort(column, ascends ? Qt::AscendingOrder : Qt::DescendingOrder);
}

Options layersOptions()
{
    return {{"group-by", Tr::tr("Add up the layers by type, workload or module."), "WHAT"},
            filterOption(),
            sortOption()};
}

void fillLayers(LayerModel &model, const Invocation &invocation, const RunViews &runs)
{
    const auto groupBy =
        GroupBy(invocation.choice("group-by", {"none", "type", "workload", "module"}).value_or(0));
    // Single layers keep their order, so that the CSV reads back as the same network.
    model.setQuery(
        {runs, groupBy, TextFilter(invocation.value("filter")), groupBy != GroupBy::None});
}

Command layersCommand()
{
    return {"layers", "FILE... [OPTIONS]", Tr::tr("Show where the time goes, layer by layer."),
            layersOptions() + Options{{"parameters", Tr::tr("List the parameter tensors instead.")}}
                + inputOptions() + outputOptions(),
            run};
}

} // namespace Layerscope
