#pragma once

#include "console.h"
#include "view.h"
#include "workspace.h"

#include <QCommandLineParser>

namespace Layerscope {

using Flags = QList<QCommandLineOption>;

// Those of every command that reads profiles.
Flags inputFlags();

// One call of a command: its arguments, and the profiles that it has read. It throws UsageError or
// CommandError where it cannot do as it was told.
class Invocation
{
public:
    Invocation(const QStringList &arguments, const Flags &flags);

    QStringList arguments() const { return m_parser.positionalArguments(); }
    // False too for a flag that the command does not have.
    bool isSet(const QString &flag) const { return m_names.contains(flag) && m_parser.isSet(flag); }
    QString value(const QString &flag) const { return values(flag).value(values(flag).size() - 1); }
    QStringList values(const QString &flag) const
    {
        return isSet(flag) ? m_parser.values(flag) : QStringList();
    }
    // The paths, and the samples if --samples is set.
    QStringList withSamples(const QStringList &paths) const;

    // Takes on the workspaces among the arguments. The first one supplies the state of the views.
    void openWorkspaces();
    const ViewState &savedView() const { return m_savedView; }

    // Of traces. Most commands need only what is worked out from them.
    void keepEvents(bool areKept) { m_keepsEvents = areKept; }
    // Reads files, folders and workspaces, reports their problems, and applies --set.
    void read(const QStringList &paths);
    // Also those that could not be read.
    const QList<ProfilePtr> &profiles() const { return m_profiles; }
    const Workspace &workspace() const { return m_workspace; }
    QStringList inputPaths() const;
    // Failed if a file could not be read, or with --strict could not be read whole.
    ExitStatus inputStatus() const;

    // Whether --run or --batch is set.
    bool picksRuns() const { return isSet("run") || isSet("batch"); }
    // Whether the runs are a workspace's alone, so that its choice among them holds.
    bool followsSavedRuns() const
    {
        return !picksRuns() && m_pathsByArgument.keys() == m_savedFiles.keys();
    }
    // Those of one file, folder or workspace.
    RunViews runsOf(const QString &argument) const;
    // Those that a workspace has not unticked; all of them, if --run is there to choose.
    RunViews ticked(RunViews runs) const;
    // Applies --run and --batch, which must leave some.
    RunViews pick(const RunViews &runs) const;
    // Its two halves: those that --run names, and those of --batch if that is set.
    RunViews namedRuns(RunViews runs) const;
    RunViews ofBatch(const RunViews &runs) const;
    RunViews runsInUse() const { return pick(ticked(m_workspace.runs())); }
    // Null if no workspace names one.
    const RunView *savedCurrentRun() const
    {
        return findRun(m_workspace.runs(), m_savedView.selection.run);
    }
    // The one run whose label matches the flag's value.
    RunId runNamedBy(const QString &flag, const RunViews &runs) const;
    // For a run that a workspace names under the key. None passes.
    void requireOpen(RunId run, const QString &key) const;

    // These runs, with the baseline and the selection of the flags or the workspace.
    Subject subject(const RunViews &runs, bool needsBaseline = false) const;

private:
    QList<Source> sourcesOf(const QString &argument);
    void readSources(const QList<std::pair<QString, Source>> &sources,
                     const QStringList &openedWith);
    void requireAttachment() const;
    void adopt(const QString &argument, const ProfilePtr &profile);

    QCommandLineParser m_parser;
    QStringList m_names;
    Workspace m_workspace;
    QList<ProfilePtr> m_profiles;
    RunViews m_runsAsRead;
    QMap<QString, QStringList> m_pathsByArgument;
    QMap<QString, QList<SavedFile>> m_savedFiles; // By the workspace's path.
    ViewState m_savedView;
    bool m_keepsEvents = false;
};

} // namespace Layerscope
