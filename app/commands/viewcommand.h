#pragma once

#include "command.h"
#include "viewflags.h"

namespace Layerscope {

// How a view's command and chart take their files. Most take any number, all in the same role.
struct ViewSyntax
{
    QString synopsis = "FILE... [OPTIONS]";
    Flags flags; // For the command and the chart.
    // Reads the files, and gives an answer for each section that is printed.
    QList<Answer> (*answers)(const View &, Invocation &, const QStringList &paths, Form);

    // For a command that does more than print its answers.
    Flags ownFlags;
    ExitStatus (*run)(const View &, Invocation &) = nullptr;
};

ViewSyntax syntaxOf(const View &view);
// Each is defined in the file of its name.
ViewSyntax diffSyntax();
ViewSyntax estimateSyntax();
ViewSyntax querySyntax();

// What most views do for `answers` and `run`.
QList<Answer> answersOnFiles(const View &view, Invocation &invocation, const QStringList &paths,
                             Form form);
ExitStatus printAnswers(const View &view, Invocation &invocation);

Command viewCommand(const View &view);

} // namespace Layerscope
