#include "viewcommand.h"

#include "output.h"

namespace Layerscope {

QList<Answer> answersOnFiles(const View &view, Invocation &invocation, const QStringList &paths,
                             Form form)
{
    invocation.keepEvents(view.readsEvents);
    invocation.read(paths);
    const bool isOfOneRun = view.takes == View::Takes::CurrentRun;
    // A table lists every run in use, where a chart has room for only the current one.
    const bool takesCurrent = isOfOneRun && form == Form::Chart && !invocation.picksRuns()
                              && invocation.savedCurrentRun();
    Subject subject = invocation.subject(takesCurrent ? invocation.workspace().tickedRuns()
                                                      : invocation.runsInUse(),
                                         view.usesBaseline);
    // A rank's events go with those of its job, whichever rank was picked.
    if (view.readsEvents)
        subject.openRuns = invocation.workspace().runs();
    if (isOfOneRun && !takesCurrent) {
        subject.current.reset();
        subject.selectedLayers.clear();
    }

    const bool isInSections =
        form == Form::Text || (isOfOneRun && !takesCurrent && form != Form::Json);
    QList<Subject> subjects = isInSections
                                  ? view.inSections(subject, stateOf(view, invocation, subject))
                                  : QList{subject};
    if (form == Form::Chart && subjects.size() > 1) {
        subjects.resize(1);
        printMessage(Tr::tr("The chart shows “%1”; --run and --batch pick another run.")
                         .arg(subjects.first().runs.first().label));
    }
    QList<Answer> answers;
    for (const Subject &one : std::as_const(subjects))
        answers += ask(view, invocation, one, form);
    return answers;
}

ExitStatus printAnswers(const View &view, Invocation &invocation)
{
    Output output(invocation);
    for (const Answer &answer :
         syntaxOf(view).answers(view, invocation, invocation.arguments(), output.form())) {
        for (const Option::Flag &flag : view.tableFlags) {
            if (invocation.isSet(flag.name) && !answer.table(flag.name))
                failUsage(
                    Tr::tr("--%1 with --json takes one run; pick it with --run").arg(flag.name));
        }
        const auto alone = std::ranges::find_if(answer.tables, [&](const Answer::Table &table) {
            return invocation.isSet(table.name);
        });
        if (alone == answer.tables.end())
            output.print(answer.main(), answer.tables);
        else
            output.print(*alone->model);
        output.printParagraphs(answer.paragraphs);
        output.printFindings(answer.findings.value_or(Findings()));
    }
    return invocation.inputStatus();
}

ViewSyntax syntaxOf(const View &view)
{
    switch (view.files) {
    case View::Files::OldAndNew: return diffSyntax();
    case View::Files::NetworkAndCatalogs: return estimateSyntax();
    case View::Files::Tables: return querySyntax();
    case View::Files::AllAlike: break;
    }
    return {.answers = answersOnFiles};
}

Command viewCommand(const View &view)
{
    const ViewSyntax syntax = syntaxOf(view);
    Flags flags = syntax.flags + syntax.ownFlags + flagsOf(view, Form::Text);
    for (const Option::Flag &flag : view.tableFlags)
        flags += {flag.name, flag.help};
    return {view.name, syntax.synopsis, view.purpose, flags + inputFlags() + outputFlags(),
            [view, run = syntax.run ? syntax.run : printAnswers](Invocation &invocation) {
                return run(view, invocation);
            }};
}

} // namespace Layerscope
