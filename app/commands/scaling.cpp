#include "command.h"
#include "output.h"
#include "scalingmodel.h"
#include "superlinearmodel.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    const RunViews runs = invocation.readAndPick(invocation.arguments());
    const QList<Series> all = findSeries(runs);
    ScalingModel model;
    if (!output.isText() || all.isEmpty()) {
        model.setQuery({runs, budgetOf(invocation)});
        output.print(model);
        return invocation.inputStatus();
    }
    for (const Series &series : all) {
        model.setQuery({series.runs, budgetOf(invocation)});
        SuperlinearModel superlinear;
        superlinear.setSeries({series});
        output.print(model, {}, {&superlinear});
    }
    return invocation.inputStatus();
}

} // namespace

Options scalingOptions()
{
    return {{"budget", Tr::tr("Find the best batch within this latency, such as 25ms."), "TIME"}};
}

std::optional<double> budgetOf(const Invocation &invocation)
{
    const auto budgetS = parseTime(invocation.value("budget"));
    if (invocation.isSet("budget") && budgetS.value_or(0) <= 0)
        failUsage(Tr::tr("--budget takes a time with its unit, such as 25ms, not “%1”")
                      .arg(invocation.value("budget")));
    return budgetS;
}

Command scalingCommand()
{
    return {"scaling", "FILE... [OPTIONS]",
            Tr::tr("Show latency and throughput against batch size."),
            scalingOptions() + inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
