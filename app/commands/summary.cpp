#include "command.h"
#include "findingrecords.h"
#include "output.h"
#include "straggler.h"
#include "summarymodel.h"

#include <future>

namespace Layerscope {
namespace {

ExitStatus summarize(Invocation &invocation)
{
    Output output(invocation);
    invocation.read(invocation.arguments());
    const RunViews &all = invocation.workspace().runs();
    const RunViews picked = all.isEmpty() ? all : invocation.pick(all);

    const QList<Series> series = findSeries(all);
    const Findings ofJobs = jobFindings(all);
    const QList<ProfilePtr> open = invocation.workspace().profiles();
    QVariantList records;
    for (const ProfilePtr &profile : invocation.profiles()) {
        const bool hasFailed = profile->runs.empty();
        if (!hasFailed && !open.contains(profile))
            continue; // It was named twice, or is another file's companion.
        RunViews runs = picked;
        runs.removeIf([&](const RunView &run) { return run.profile != profile; });
        auto ofRuns = std::async(std::launch::async, [&] { return findingsOf(runs, series); });
        const SummaryModel model(profile, runs);
        Findings findings = ofJobs;
        findings.removeIf(
            [&](const Finding &finding) { return !findRun(runs, finding.layers.run); });
        findings += ofRuns.get();
        sortFindings(findings);
        if (output.form() == Form::Json) {
            records +=
                toVariant(model.content() << Field("findings", findingRecords(findings, runs)));
        } else if (!runs.isEmpty()) {
            output.print(model);
            output.printFindings(findings);
        }
    }
    if (output.form() == Form::Json)
        print(toJson({{"profiles", records}}));
    return invocation.inputStatus();
}

} // namespace

Command summaryCommand()
{
    return {"summary", "FILE... [OPTIONS]",
            Tr::tr("List each file’s runs, with their conditions and totals."),
            inputFlags() + outputFlags(), summarize};
}

} // namespace Layerscope
