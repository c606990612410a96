#include "command.h"
#include "output.h"
#include "tuningmodel.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    TuningModel model;
    model.setRuns(invocation.readAndPick(invocation.arguments()),
                  TextFilter(invocation.value("filter")));
    FailuresModel failures;
    failures.setRuns(model.runs());
    if (invocation.isSet("failures"))
        output.print(failures);
    else
        output.print(model, {&failures});
    return invocation.inputStatus();
}

} // namespace

Command tuningCommand()
{
    const Options own = {filterOption(), {"failures", Tr::tr("Print only the failures by cause.")}};
    return {"tuning", "FILE... [OPTIONS]",
            Tr::tr("Show how tuning went, and where more would pay."),
            own + inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
