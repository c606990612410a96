#include "command.h"
#include "diffmodel.h"
#include "output.h"
#include "tablewriter.h"
#include "workspacefile.h"

namespace Layerscope {
namespace {

RunView sideOf(const Invocation &invocation, const QString &side, const QString &path)
{
    const RunViews runs = invocation.pick(invocation.ticked(invocation.runsOf(path)));
    if (const RunView *named = findRun(runs, invocation.runNamedBy(side, runs)))
        return *named;
    if (runs.size() != 1)
        failUsage(Tr::tr("%1 has %2 runs to choose from; pick one with --%3, --run or --batch")
                      .arg(path, formatCount(runs.size()), side));
    return runs.first();
}

// As the Diff view of a workspace chooses its runs.
Diff diffWithin(const Invocation &invocation)
{
    const Workspace &workspace = invocation.workspace();
    const RunViews runs = diffCandidates(invocation.pick(invocation.ticked(workspace.runs())));
    // Without a file that it names, other runs would take that one's place.
    if (runs.size() < 2 || !workspace.awaitedSources().isEmpty())
        throw CommandError(ExitStatus::Failed, Tr::tr("the workspace does not give the two runs"));
    std::pair pair(invocation.runNamedBy("old", runs), invocation.runNamedBy("new", runs));
    if (invocation.isGiven("old") != invocation.isGiven("new"))
        failUsage(Tr::tr("with one workspace, --old and --new go together"));
    if (pair.first == RunId::None || pair.second == RunId::None) {
        if (invocation.isGiven("fail-over"))
            throw CommandError(
                ExitStatus::Failed,
                Tr::tr(
                    "the workspace does not say which run is the old one; give --old and --new"));
        pair = likelyPair(runs, workspace.baseline());
    }
    return diffRuns(*findRun(runs, pair.first), *findRun(runs, pair.second));
}

std::optional<double> allowedGrowth(const Invocation &invocation)
{
    if (!invocation.isSet("fail-over"))
        return std::nullopt;
    const QString text = invocation.value("fail-over");
    bool isNumber = false;
    const double percent = text.left(text.size() - 1).toDouble(&isNumber);
    // A bare 0.05 could be meant as 5% or as 0.05%.
    if (!text.endsWith(u'%') || !isNumber || !std::isfinite(percent) || percent < 0)
        failUsage(Tr::tr("--fail-over takes a percentage, such as 5%, not “%1”").arg(text));
    return percent / 100;
}

ExitStatus run(Invocation &invocation)
{
    constexpr qsizetype rowsInMarkdown = 25;
    Output output(invocation);
    const bool isMarkdown = invocation.isSet("markdown");
    if (isMarkdown && !output.isText())
        failUsage(Tr::tr("--markdown goes with neither --csv nor --json"));
    const auto limit = allowedGrowth(invocation);

    DiffModel model;
    fillDiff(model, invocation, invocation.arguments());
    const Diff diff = model.diff();
    if (isMarkdown) {
        model.setDiff(diff, rowsInMarkdown);
        print(toMarkdown(model, output.columnsOf(model)).toUtf8());
    } else {
        output.print(model);
    }

    switch (limit ? judge(diff, *limit) : Verdict::Passes) {
    case Verdict::CannotJudge:
        throw CommandError(ExitStatus::Failed,
                           diff.isComparable
                               ? Tr::tr("cannot judge: a file is partial, or the old total is zero")
                               : Tr::tr("cannot judge: the runs are not comparable"));
    case Verdict::Regressed:
        throw CommandError(
            ExitStatus::Regression,
            Tr::tr("the total grew by %1, which is over %2")
                .arg(formatQuantity(*diff.growth(), Unit::Share), invocation.value("fail-over")));
    case Verdict::Passes: break;
    }
    return invocation.inputStatus();
}

} // namespace

Options diffOptions()
{
    return {{"old", Tr::tr("The run of the old file, if it has several."), "RUN"},
            {"new", Tr::tr("The run of the new file, if it has several."), "RUN"}};
}

void fillDiff(DiffModel &model, Invocation &invocation, const QStringList &paths)
{
    if (paths.size() != 2 && (paths.size() != 1 || !WorkspaceFile::isAt(paths[0])))
        failUsage(Tr::tr("a diff takes two files, the old and the new, or one workspace"));
    invocation.read(paths);
    if (paths.first() == paths.last() && WorkspaceFile::isAt(paths.first())) {
        model.setDiff(diffWithin(invocation));
        return;
    }
    const RunView oldRun = sideOf(invocation, "old", paths[0]);
    model.setDiff(diffRuns(oldRun, sideOf(invocation, "new", paths[1])));
}

Command diffCommand()
{
    const Options own = {
        {"fail-over", Tr::tr("Exit with 3 if the total grew by more than this, such as 5%."),
         "PERCENT"},
        {"markdown", Tr::tr("Print the largest changes as a table for a pull request.")}};
    return {"diff", "OLD NEW [OPTIONS]", Tr::tr("Show what a change made slower."),
            own + diffOptions() + inputOptions() + outputOptions(), run};
}

} // namespace Layerscope
