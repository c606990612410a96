#include "report.h"

#include "chartexport.h"
#include "command.h"
#include "outputfile.h"
#include "viewflags.h"

namespace Layerscope {
namespace {

ExitStatus writeReport(Invocation &invocation)
{
    const QString path = invocation.value("output");
    if (path.isEmpty())
        failUsage(Tr::tr("-o must name the HTML file to write"));
    invocation.keepEvents(true);
    invocation.read(invocation.arguments());
    const Subject subject = invocation.subject(invocation.runsInUse(), true);
    QMap<QString, QVariantMap> states;
    for (const View &view : allViews())
        states[view.name] = stateOf(view, invocation, subject);
    writeOutputFile(path, makeReport(subject, states).html(chartFigure), invocation);
    return invocation.inputStatus();
}

} // namespace

Command reportCommand()
{
    Flags flags = {{{"o", "output"}, Tr::tr("The HTML file to write."), "FILE"}};
    // Others, such as --filter, would mean something else to each view.
    const QStringList offered = {"baseline", "budget"};
    for (const View &view : allViews()) {
        for (const QCommandLineOption &flag : flagsOf(view, Form::Text)) {
            if (offered.contains(flag.names().first()))
                flags += flag;
        }
    }
    return {"report",
            "FILE... -o OUT.html [OPTIONS]",
            Tr::tr("Write the findings, charts and tables as one HTML file."),
            flags + inputFlags(),
            writeReport,
            true};
}

} // namespace Layerscope
