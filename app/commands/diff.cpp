#include "diff/diffmodel.h"
#include "diff/gate.h"
#include "jobs.h"
#include "output.h"
#include "tablewriter.h"
#include "viewcommand.h"
#include "workspacefile.h"

namespace Layerscope {
namespace {

RunView sideOf(const View &view, const Invocation &invocation, const QString &side,
               const QString &path)
{
    const RunViews runs = invocation.pick(invocation.ticked(invocation.runsOf(path)));
    const RunId named = invocation.isSet(side)
                            ? invocation.runNamedBy(side, runs)
                            : runIn(invocation.savedView().views[view.name][side]);
    invocation.requireOpen(named, side);
    if (const RunView *run = findRun(runs, named))
        return *run;
    const RunViews candidates = oneRankPerJob(withoutCopies(runs));
    // A file that is cut off may have dropped out of its job, or have split into further runs.
    const auto partial = std::ranges::find_if_not(
        candidates, [](const RunView &run) { return run.profile->isComplete(); });
    if (candidates.size() != 1 && partial != candidates.end() && invocation.isSet("fail-over"))
        throw CommandError(ExitStatus::Failed,
                           Tr::tr("cannot judge: %1 is partial").arg(partial->profile->path));
    if (candidates.size() != 1)
        failUsage(Tr::tr("%1 has %2 runs to choose from; pick one with --%3, --run or --batch")
                      .arg(path, formatCount(runs.size()), side));
    return candidates.first();
}

// Null for memory snapshots.
const Diff *timesIn(const Answer &answer)
{
    const auto *model = qobject_cast<const DiffModel *>(&answer.main());
    return model ? &model->diff() : nullptr;
}

// Scripts look layers up by name, so in CSV and JSON repeated ones are grouped only on request.
Answer askDiff(const View &view, const Invocation &invocation, const Subject &subject, Form form,
               QVariantMap settled = {})
{
    Answer answer = ask(view, invocation, subject, form, settled);
    if ((form != Form::Csv && form != Form::Json) || invocation.isSet("group-by")
        || !timesIn(answer) || timesIn(answer)->rows != Diff::Rows::Repeats)
        return answer;
    settled["group_by"] = "none";
    return ask(view, invocation, subject, form, settled);
}

Answer answerOnWorkspace(const View &view, const Invocation &invocation, Form form)
{
    const Subject subject = invocation.subject(invocation.runsInUse());
    // Without a file that it names, other runs would take that one's place.
    if ((diffCandidates(subject.runs).size() < 2 && !view.fits(subject.runs))
        || !invocation.workspace().awaitedSources().isEmpty())
        throw CommandError(ExitStatus::Failed, Tr::tr("the workspace does not give the two runs"));
    if (invocation.isSet("old") != invocation.isSet("new"))
        failUsage(Tr::tr("with one workspace, give both --old and --new"));

    const Answer answer = askDiff(view, invocation, subject, form);
    const QVariantMap state = stateOf(view, invocation, subject);
    const bool isGuess =
        answer.applied["old"].value != state["old"] || answer.applied["new"].value != state["new"];
    if (isGuess && invocation.isSet("fail-over"))
        throw CommandError(
            ExitStatus::Failed,
            Tr::tr("the workspace does not say which run is the old one; give --old and --new"));
    return answer;
}

QList<Answer> answersOnPair(const View &view, Invocation &invocation, const QStringList &paths,
                            Form form)
{
    if (paths.size() != 2 && (paths.size() != 1 || !WorkspaceFile::isAt(paths[0])))
        failUsage(Tr::tr("a diff takes two files, the old and the new, or one workspace"));
    invocation.read(paths);
    if (paths.first() == paths.last() && WorkspaceFile::isAt(paths.first()))
        return {answerOnWorkspace(view, invocation, form)};

    const RunViews pair = {sideOf(view, invocation, "old", paths[0]),
                           sideOf(view, invocation, "new", paths[1])};
    return {askDiff(
        view, invocation, invocation.subject(pair), form,
        {{"old", QVariant::fromValue(pair[0].id)}, {"new", QVariant::fromValue(pair[1].id)}})};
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

Gate gateOf(const Invocation &invocation)
{
    if (!invocation.isSet("gate"))
        return Gate::Both;
    const QString text = invocation.value("gate");
    if (!invocation.isSet("fail-over"))
        failUsage(Tr::tr("--gate needs --fail-over"));
    static const QMap<QString, Gate> gates = {
        {"layers", Gate::Layers}, {"step", Gate::Step}, {"memory", Gate::Memory}};
    if (!gates.contains(text))
        failUsage(Tr::tr("--gate takes layers, step or memory, not “%1”").arg(text));
    return gates[text];
}

ExitStatus printAndJudge(const View &view, Invocation &invocation)
{
    constexpr qsizetype rowsInMarkdown = 25;
    Output output(invocation);
    const bool isMarkdown = invocation.isSet("markdown");
    if (isMarkdown && output.form() != Form::Text)
        failUsage(Tr::tr("--markdown cannot be combined with --csv or --json"));
    const auto limit = allowedGrowth(invocation);
    const Gate gate = gateOf(invocation);

    const Answer answer =
        answersOnPair(view, invocation, invocation.arguments(), output.form()).first();
    const Diff *diff = timesIn(answer);
    if (!diff && (gate == Gate::Layers || gate == Gate::Step))
        failUsage(Tr::tr("a memory snapshot has no times, so --gate takes only memory"));
    if (isMarkdown && !diff) {
        print(toMarkdown(answer.main(), output.columnsOf(answer.main())).toUtf8());
    } else if (isMarkdown) {
        Diff ungrouped = diffRuns(diff->oldRun, diff->newRun);
        ungrouped.waits = diff->waits;
        const DiffModel largest(regrouped(ungrouped, diff->rows, diff->filter),
                                DiffModel::Order::MostLostFirst, rowsInMarkdown);
        print(toMarkdown(largest, output.columnsOf(largest)).toUtf8());
    } else {
        output.print(answer.main(), answer.tables);
    }

    const RunViews &open = invocation.workspace().runs();
    const Verdict verdict =
        !limit ? Verdict()
        : diff ? judge(*diff, *limit, gate, open)
               : judgeMemory(answer.shownRuns.first(), answer.shownRuns.last(), *limit, open);
    if (verdict.outcome == Verdict::Outcome::CannotJudge)
        throw CommandError(ExitStatus::Failed, Tr::tr("cannot judge: %1").arg(verdict.reason));
    if (verdict.outcome == Verdict::Outcome::Regressed)
        throw CommandError(
            ExitStatus::Regression,
            verdict.isOverLimit
                ? Tr::tr("%1, which is over %2").arg(verdict.reason, invocation.value("fail-over"))
                : verdict.reason);
    return invocation.inputStatus();
}

} // namespace

ViewSyntax diffSyntax()
{
    return {
        .synopsis = "OLD NEW [OPTIONS]",
        .answers = answersOnPair,
        .ownFlags = {{"fail-over",
                      Tr::tr("Exit with 3 if the step or the sum of layers grew by more than this, "
                             "such as 5%. Of memory snapshots, the peak counts."),
                      "PERCENT"},
                     {"gate", Tr::tr("Gate on only one figure: layers, step or memory."), "WHAT"},
                     {"markdown",
                      Tr::tr("Print the largest changes as a table for a pull request.")}},
        .run = printAndJudge};
}

} // namespace Layerscope
