#include "estimate/estimate.h"

#include "viewcommand.h"

namespace Layerscope {
namespace {

QList<Answer> answersOnNetwork(const View &view, Invocation &invocation, const QStringList &paths,
                               Form form)
{
    invocation.read(paths + invocation.values("from"));
    const RunViews &all = invocation.workspace().runs();
    const RunViews catalogs = catalogsAmong(invocation.ticked(all));
    RunViews networks = networksAmong(invocation.runsOf(paths.value(0)));
    if (networks.isEmpty())
        networks = networksAmong(all);
    const bool hasPeaks = !stateOf(view, invocation, {}).value("bound_on").toString().isEmpty()
                          || std::ranges::any_of(networks, [](const RunView &run) {
                                 return run.peaks && !run.hasTimes();
                             });
    if (networks.isEmpty() || (catalogs.isEmpty() && !hasPeaks)) {
        throw CommandError(invocation.inputStatus() == ExitStatus::Done ? ExitStatus::WrongUsage
                                                                        : ExitStatus::Failed,
                           Tr::tr("an estimate needs a network or model, and after --from a "
                                  "catalog such as a tuning log, or after --bound-on a device"));
    }

    // --run may name the network, devices, or both. --batch picks only the network, since a
    // catalog's dense layers have leading sizes of their own.
    const auto named = [&](const RunViews &runs) {
        const RunViews some = invocation.namedRuns(runs);
        return some.isEmpty() ? runs : some;
    };
    Subject subject = invocation.subject(named(catalogs));
    networks = invocation.ofBatch(named(networks));
    subject.openRuns = networks + catalogsAmong(all);
    const Answer answer = ask(view, invocation, subject, form);

    const RunId shown = runIn(answer.applied["network"].value);
    if (networks.size() > 1 && shown != runIn(invocation.savedView().views[view.name]["network"]))
        printMessage(Tr::tr("The estimate is for “%1”; --run and --batch pick another network.")
                         .arg(findRun(all, shown)->label));
    return {answer};
}

} // namespace

ViewSyntax estimateSyntax()
{
    return {
        "NETWORK --from FILE... [OPTIONS]",
        {{"from",
          Tr::tr("A catalog, such as a tuning log, to take the times from. More may follow it."),
          "FILE"}},
        answersOnNetwork};
}

} // namespace Layerscope
