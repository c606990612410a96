#pragma once

#include "console.h"
#include "loadoptions.h"
#include "workspace.h"

#include <QCommandLineParser>

namespace Layerscope {

using Options = QList<QCommandLineOption>;

// The options of every command that reads profiles.
Options inputOptions();

// One call of a command: its arguments, and the profiles that it has read.
class Invocation
{
public:
    // Throws CommandError for arguments that do not fit the options.
    Invocation(const QStringList &arguments, const Options &options);

    QStringList arguments() const { return m_parser.positionalArguments(); }
    bool isSet(const QString &option) const { return m_parser.isSet(option); }
    QString value(const QString &option) const { return m_parser.value(option); }
    QStringList values(const QString &option) const { return m_parser.values(option); }
    // The position of the option's value among `choices`; nothing if it is not set.
    std::optional<int> choice(const QString &option, const QStringList &choices) const;

    // The paths, and the samples if --samples is set.
    QStringList withSamples(const QStringList &paths) const;
    LoadOptions loadOptions() const;

    // Reads files, reports their problems, and applies --set.
    void read(const QStringList &paths);
    // Also those that could not be read.
    const QList<ProfilePtr> &profiles() const { return m_profiles; }
    const Workspace &workspace() const { return m_workspace; }
    // Applies --run and --batch. Throws CommandError if that leaves nothing.
    RunViews pick(const RunViews &runs) const;
    // Its two halves: those that --run names, and those of --batch if that is set.
    RunViews namedRuns(RunViews runs) const;
    RunViews ofBatch(const RunViews &runs) const;
    RunViews readAndPick(const QStringList &paths);
    // The one run whose label matches the option's value.
    RunId runNamedBy(const QString &option, const RunViews &runs) const;

    // Failed if a file could not be read, or with --strict could not be read whole.
    ExitStatus inputStatus() const;

private:
    QList<RunId> runsInScope(const QString &scope) const;
    void applyAssignments();
    void checkSettingsWereUsed() const;

    QCommandLineParser m_parser;
    Workspace m_workspace;
    QList<ProfilePtr> m_profiles;
    RunViews m_runsAsRead;
};

} // namespace Layerscope
