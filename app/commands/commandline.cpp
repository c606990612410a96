#include "commandline.h"

#include "assignment.h"
#include "viewcommand.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace Layerscope {
namespace {

QList<Command> commands()
{
    QList<Command> all = {formatsCommand(), summaryCommand()};
    for (const View &view : allViews())
        all += viewCommand(view);
    return all << chartCommand() << reportCommand();
}

QCommandLineOption helpOption()
{
    return {{"h", "help"}, Tr::tr("Show this help.")};
}

// A term, with its explanation wrapped in a column beside it.
QString helpEntry(const QString &term, const QString &explanation)
{
    constexpr qsizetype indent = 24;
    constexpr qsizetype width = 96;
    QStringList lines = {("  " + term).leftJustified(indent - 1)};
    for (const QString &word : explanation.split(u' ')) {
        if (lines.last().size() + word.size() >= width)
            lines += QString(indent - 1, u' ');
        lines.last() += ' ' + word;
    }
    return lines.join(u'\n') + '\n';
}

QString optionsHelp(const Flags &options)
{
    QString text = '\n' + Tr::tr("Options:") + '\n';
    for (const QCommandLineOption &option : options) {
        QStringList names;
        for (const QString &name : option.names())
            names += (name.size() == 1 ? "-" : "--") + name;
        text += helpEntry((names.join(", ") + ' ' + option.valueName()).trimmed(),
                          option.description());
    }
    return text;
}

QString programHelp(const Flags &options)
{
    QString text =
        Tr::tr("Usage: layerscope [FILE...]           open the window\n"
               "       layerscope COMMAND [FILE...]   answer without a display\n\nCommands:\n");
    for (const Command &command : commands())
        text += helpEntry(command.name, command.purpose);
    return text + optionsHelp(options) + '\n'
           + Tr::tr("A FILE may be a profile, a folder of them or a workspace.\n“layerscope "
                    "COMMAND --help” lists a command’s options.")
           + '\n';
}

// Freeing a large profile takes a while, and all output has been flushed.
[[noreturn]] void endAtOnce(ExitStatus status)
{
    std::quick_exit(int(status));
}

[[noreturn]] void runCommand(const Command &command, const QStringList &arguments,
                             const QString &lastWords = {})
{
    // The views share some of their flags.
    Flags flags;
    for (const QCommandLineOption &flag : command.flags + Flags{helpOption()}) {
        if (std::ranges::find(flags, flag.names(), &QCommandLineOption::names) == flags.end())
            flags += flag;
    }
    Invocation invocation(arguments, flags);
    if (invocation.isSet("help")) {
        print((Tr::tr("Usage: layerscope %1 %2").arg(command.name, command.synopsis) + "\n\n"
               + command.purpose + '\n' + optionsHelp(flags))
                  .toUtf8());
        endAtOnce(ExitStatus::Done);
    }
    invocation.openWorkspaces();
    const ExitStatus status = command.run(invocation);
    print(lastWords.toUtf8());
    endAtOnce(status);
}

int runWithoutCommand(const QStringList &arguments, int (*showWindow)(const WindowRequest &))
{
    Flags options = inputFlags();
    options.removeIf([](const QCommandLineOption &option) {
        return !QStringList{"attach", "format", "samples", "set"}.contains(option.names().first());
    });
    options += {{"version", Tr::tr("Show the version.")}, helpOption()};

    // A mistyped command should not open a window that complains of a missing file.
    static const QRegularExpression plainWord("^[a-z]+$");
    if (const QString first = arguments.value(1);
        first.contains(plainWord) && !QFileInfo::exists(first))
        failUsage(Tr::tr("“%1” is neither a command nor a file").arg(first));

    const Invocation invocation(arguments, options);
    if (invocation.isSet("help") || invocation.isSet("version")) {
        print((invocation.isSet("help")
                   ? programHelp(options)
                   : "layerscope " + QCoreApplication::applicationVersion() + '\n')
                  .toUtf8());
        return int(ExitStatus::Done);
    }
    const QStringList paths = invocation.withSamples(invocation.arguments());
    if (showWindow) {
        const QStringList assignments = invocation.values("set");
        if (!assignments.isEmpty() && paths.isEmpty())
            failUsage(Tr::tr("--set needs a file, or --samples"));
        parserSettings(assignments); // What is plainly wrong is refused before the window opens.
        return showWindow(
            {paths, invocation.value("format"), assignments, invocation.value("attach")});
    }
    runCommand(summaryCommand(), paths.isEmpty() ? arguments + QStringList{"--samples"} : arguments,
               '\n'
                   + Tr::tr("There is no display, so the window was not opened. To export a chart:")
                   + "\n  layerscope chart scaling " + (paths.isEmpty() ? "--samples" : "FILE...")
                   + " -o scaling.png\n"
                   + Tr::tr("In a checkout, write scripts/run for layerscope.") + '\n');
}

} // namespace

std::optional<Command> findCommand(const QString &name)
{
    const QList<Command> all = commands();
    const auto found = std::ranges::find(all, name, &Command::name);
    return found == all.end() ? std::nullopt : std::optional(*found);
}

int runCommandLine(const QStringList &arguments, int (*showWindow)(const WindowRequest &))
{
    const auto command = findCommand(arguments.value(1));
    const auto fail = [&](ExitStatus status, const QString &message) {
        if (!message.isEmpty())
            printMessage("layerscope: " + message);
        if (status == ExitStatus::WrongUsage)
            printMessage(Tr::tr("See “layerscope %1--help”.")
                             .arg(command ? command->name + ' ' : QString()));
        return int(status);
    };
    try {
        if (command)
            runCommand(*command, arguments.sliced(1));
        return runWithoutCommand(arguments, showWindow);
    } catch (const UsageError &error) {
        return fail(ExitStatus::WrongUsage, error.message);
    } catch (const CommandError &error) {
        return fail(error.status, error.message);
    } catch (const std::bad_alloc &) {
        return fail(ExitStatus::Failed, Tr::tr("out of memory"));
    }
}

} // namespace Layerscope
