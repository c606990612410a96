#include "report.h"

#include "command.h"
#include "savefile.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    const QString path = invocation.value("output");
    if (path.isEmpty())
        failUsage(Tr::tr("-o must name the HTML file to write"));
    const auto budgetS = budgetOf(invocation);
    const RunViews runs = invocation.readAndPick(invocation.arguments());
    if (const auto failure =
            saveFile(path, makeReport(runs, invocation.runNamedBy("baseline", runs), budgetS),
                     invocation.inputPaths()))
        throw CommandError(ExitStatus::Failed, *failure);
    return invocation.inputStatus();
}

} // namespace

Command reportCommand()
{
    const Options own = {{{"o", "output"}, Tr::tr("The HTML file to write."), "FILE"},
                         compareOptions().first()};
    return {"report",
            "FILE... -o OUT.html [OPTIONS]",
            Tr::tr("Write the findings, charts and tables as one HTML file."),
            own + scalingOptions() + inputOptions(),
            run,
            true};
}

} // namespace Layerscope
