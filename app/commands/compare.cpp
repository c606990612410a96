#include "command.h"
#include "comparemodel.h"
#include "output.h"
#include "standingsmodel.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    CompareModel model;
    fillCompare(model, invocation, invocation.readAndPick(invocation.arguments()));
    StandingsModel standings;
    standings.setComparison(model.comparison(), model.caption());
    if (invocation.isSet("totals"))
        output.print(standings);
    else
        output.print(model, {&standings});
    output.printFindings(findingsOf(model.comparison()));
    return invocation.inputStatus();
}

} // namespace

Options compareOptions()
{
    return {{"baseline", Tr::tr("The run that ratios refer to; else the fastest."), "RUN"},
            {"all",
             Tr::tr("Take every run, not only the largest comparable group. --run implies this.")},
            filterOption(),
            sortOption()};
}

void fillCompare(CompareModel &model, const Invocation &invocation, const RunViews &runs)
{
    model.setQuery({runs, invocation.runNamedBy("baseline", runs),
                    invocation.isSet("all") || invocation.isSet("run"),
                    TextFilter(invocation.value("filter"))});
    sortAsAsked(model, invocation);
}

Command compareCommand()
{
    return {"compare", "FILE... [OPTIONS]",
            Tr::tr("Compare devices on the workloads that they share."),
            compareOptions() + Options{totalsOption()} + inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
