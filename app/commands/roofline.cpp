#include "command.h"
#include "output.h"
#include "rooflinemodel.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    RooflineModel model;
    model.setRuns(invocation.readAndPick(invocation.arguments()));
    output.print(model);
    return invocation.inputStatus();
}

} // namespace

Command rooflineCommand()
{
    return {"roofline", "FILE... [OPTIONS]",
            Tr::tr("Show how far each layer is from the device’s limits."),
            inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
