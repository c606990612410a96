#include "commandline.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace Layerscope {
namespace {

const QList<Command> &commands()
{
    static const QList<Command> all = {formatsCommand(), summaryCommand(),  layersCommand(),
                                       scalingCommand(), compareCommand(),  estimateCommand(),
                                       diffCommand(),    rooflineCommand(), tuningCommand(),
                                       chartCommand(),   reportCommand()};
    return all;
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

QString optionsHelp(const Options &options)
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

QString programHelp(const Options &options)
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

ExitStatus runCommand(const Command &command, const QStringList &arguments)
{
    // The charts share some of their options.
    Options options;
    for (const QCommandLineOption &option : command.options + Options{helpOption()}) {
        if (std::ranges::find(options, option.names(), &QCommandLineOption::names) == options.end())
            options += option;
    }
    // Never freed: the process is about to end, and freeing a large profile takes a while.
    static Invocation &invocation = *new Invocation(arguments, options);
    if (!invocation.isSet("help")) {
        invocation.openWorkspaces(command.name == u"chart" ? invocation.arguments().value(0)
                                                           : command.name);
        return command.run(invocation);
    }
    print((Tr::tr("Usage: layerscope %1 %2").arg(command.name, command.synopsis) + "\n\n"
           + command.purpose + '\n' + optionsHelp(options))
              .toUtf8());
    return ExitStatus::Done;
}

int runWithoutCommand(const QStringList &arguments, int (*showWindow)(const WindowRequest &))
{
    Options options = inputOptions();
    options.removeIf([](const QCommandLineOption &option) {
        return !QStringList{"format", "samples"}.contains(option.names().first());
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
    if (showWindow)
        return showWindow({paths, invocation.value("format")});

    const ExitStatus status = runCommand(
        summaryCommand(), paths.isEmpty() ? arguments + QStringList{"--samples"} : arguments);
    print(('\n' + Tr::tr("There is no display, so the window was not opened. To export a chart:")
           + "\n  layerscope chart scaling " + (paths.isEmpty() ? "--samples" : "FILE...")
           + " -o scaling.png\n" + Tr::tr("In a checkout, write scripts/run for layerscope.")
           + '\n')
              .toUtf8());
    return int(status);
}

} // namespace

const Command *findCommand(const QString &name)
{
    const auto found = std::ranges::find(commands(), name, &Command::name);
    return found == commands().end() ? nullptr : &*found;
}

int runCommandLine(const QStringList &arguments, int (*showWindow)(const WindowRequest &))
{
    const Command *command = findCommand(arguments.value(1));
    try {
        return command ? int(runCommand(*command, arguments.sliced(1)))
                       : runWithoutCommand(arguments, showWindow);
    } catch (const CommandError &error) {
        if (!error.message.isEmpty())
            printMessage("layerscope: " + error.message);
        if (error.status == ExitStatus::WrongUsage)
            printMessage(Tr::tr("See “layerscope %1--help”.")
                             .arg(command ? command->name + ' ' : QString()));
        return int(error.status);
    } catch (const std::bad_alloc &) {
        printMessage("layerscope: " + Tr::tr("out of memory"));
        return int(ExitStatus::Failed);
    }
}

} // namespace Layerscope
