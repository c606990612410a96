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
    // Takes on the workspaces among the arguments. What the first one saved for the view of that
    // name then counts as options that are set, unless the command line gives others.
    void openWorkspaces(const QString &viewName);
    const ViewState &savedView() const { return m_savedView; }
    // After reading: the layers of it that are still there.
    LayerSet savedSelection() const { return m_savedView.selection.findIn(m_workspace.runs()); }

    bool isGiven(const QString &option) const { return m_parser.isSet(option); }
    bool isSet(const QString &option) const
    {
        return isGiven(option) || m_savedOptions.contains(option);
    }
    QString value(const QString &option) const;
    QStringList values(const QString &option) const { return m_parser.values(option); }
    // The position of the option's value among `choices`; nothing if it is not set.
    std::optional<int> choice(const QString &option, const QStringList &choices) const;

    // The paths, and the samples if --samples is set.
    QStringList withSamples(const QStringList &paths) const;
    LoadOptions loadOptions() const;

    // Reads files, folders and workspaces, reports their problems, and applies --set.
    void read(const QStringList &paths);
    // Also those that could not be read.
    const QList<ProfilePtr> &profiles() const { return m_profiles; }
    const Workspace &workspace() const { return m_workspace; }
    // Those of one file, folder or workspace.
    RunViews runsOf(const QString &argument) const;
    QStringList inputPaths() const;
    // Those that a workspace has not unticked; all of them, if --run is there to choose.
    RunViews ticked(RunViews runs) const;
    // Applies --run and --batch. Throws CommandError if that leaves nothing.
    RunViews pick(const RunViews &runs) const;
    // Its two halves: those that --run names, and those of --batch if that is set.
    RunViews namedRuns(RunViews runs) const;
    RunViews ofBatch(const RunViews &runs) const;
    RunViews readAndPick(const QStringList &paths);
    // For a chart of the run that was current in a workspace, if no option picks others.
    RunViews readAndPickCurrent(const QStringList &paths, bool withTicked = false);
    // Throws CommandError if the workspace names a run for the key that is no longer there.
    RunId savedRun(const QString &key, const RunViews &runs) const;
    // The one run whose label matches the option's value, else the saved one.
    RunId runNamedBy(const QString &option, const RunViews &runs) const;

    // Failed if a file could not be read, or with --strict could not be read whole.
    ExitStatus inputStatus() const;

private:
    QList<Source> sourcesOf(const QString &argument);
    void adopt(const QString &argument, const ProfilePtr &profile);

    QCommandLineParser m_parser;
    Workspace m_workspace;
    QList<ProfilePtr> m_profiles;
    RunViews m_runsAsRead;
    QMap<QString, QStringList> m_pathsByArgument;
    QMap<QString, QList<SavedFile>> m_savedFiles; // By the workspace's path.
    ViewState m_savedView;
    QVariantMap m_savedOptions;
};

} // namespace Layerscope
