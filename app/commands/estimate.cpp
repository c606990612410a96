#include "command.h"
#include "estimatemodel.h"
#include "output.h"

namespace Layerscope {
namespace {

ExitStatus run(Invocation &invocation)
{
    Output output(invocation);
    EstimateModel model;
    fillEstimate(model, invocation, invocation.arguments());
    EstimateTotalsModel totals;
    totals.setEstimate(model.estimate(), model.caption());
    if (invocation.isSet("totals"))
        output.print(totals);
    else
        output.print(model, {&totals});
    return invocation.inputStatus();
}

} // namespace

Options estimateOptions()
{
    return {{"from",
             Tr::tr("A catalog, such as a tuning log, to take the times from. More may follow it."),
             "FILE"}};
}

void fillEstimate(EstimateModel &model, Invocation &invocation, const QStringList &paths)
{
    invocation.read(paths + invocation.values("from"));
    const RunViews &all = invocation.workspace().runs();
    const RunViews catalogs = catalogsAmong(invocation.ticked(all));
    RunViews networks = networksAmong(invocation.runsOf(paths.value(0)));
    if (networks.isEmpty())
        networks = networksAmong(all);
    if (const RunView *saved = findRun(networks, invocation.savedRun("network", networks));
        saved && !invocation.isSet("run") && !invocation.isSet("batch"))
        networks = {RunView(*saved)};
    if (networks.isEmpty() || catalogs.isEmpty()) {
        throw CommandError(invocation.inputStatus() == ExitStatus::Done ? ExitStatus::WrongUsage
                                                                        : ExitStatus::Failed,
                           Tr::tr("an estimate needs a network or model, and after --from a "
                                  "catalog such as a tuning log"));
    }

    // --run may name the network, devices, or both. --batch picks only the network, since a
    // catalog's dense layers have leading sizes of their own.
    const auto named = [&](const RunViews &runs) {
        const RunViews some = invocation.namedRuns(runs);
        return some.isEmpty() ? runs : some;
    };
    networks = invocation.ofBatch(named(networks));
    const RunView &network = *bestCovered(networks, named(catalogs));
    if (networks.size() > 1)
        printMessage(Tr::tr("The estimate is for “%1”; --run and --batch pick another network.")
                         .arg(network.label));
    model.setEstimate(estimate(network, named(catalogs)));
}

Command estimateCommand()
{
    return {"estimate", "NETWORK --from FILE... [OPTIONS]",
            Tr::tr("Estimate a network’s time on the devices of tuning logs."),
            estimateOptions() + Options{totalsOption()} + inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
