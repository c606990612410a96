#pragma once

#include "savedworkspace.h"

#include <QObject>
#include <QSet>

namespace Layerscope {

// The open profiles, and what the user has set on them.
class Workspace : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    // Replaces a profile of the same path, and keeps what the user set on its runs. A profile that
    // failed to load replaces nothing, and only adds its problems. A file that is another's
    // companion is not listed on its own.
    void add(const ProfilePtr &profile) { add(QList{profile}); }
    void add(const QList<ProfilePtr> &profiles);
    void close(const QList<RunId> &runs);
    void closeAll();
    // Brings closed runs back, with what was set on them. `before` is the workspace as saved before
    // they were closed, and `runs` are those runs.
    void reopen(const RunViews &runs, const SavedWorkspace &before);
    // The closed runs of this file come back when it is next added.
    void forgetClosing(const QString &path);

    // Remembers a saved workspace, and applies it as each of its files is added. Its runs must have
    // unused ids.
    void await(const SavedWorkspace &saved);
    RunId firstUnusedId() const { return RunId(m_nextId); }
    // Those of a saved workspace that have not been read yet, or could not be.
    QList<Source> awaitedSources() const;
    void relocate(const QString &awaitedPath, const QString &newPath);
    void forget(const QString &awaitedPath);
    // Without the state of the views.
    SavedWorkspace saved() const;

    QList<ProfilePtr> profiles() const;
    bool isOpen(const QString &path) const;
    QStringList inputPaths() const;
    const QList<ProfilePtr> &failedProfiles() const { return m_failed; }
    QList<Diagnostic> problems() const;
    // Those among them about corrected runs that are no longer in their file.
    QList<Diagnostic> lostRunProblems() const;

    const RunViews &runs() const { return m_runs; }
    RunViews tickedRuns() const;
    bool isTicked(RunId run) const { return !m_unticked.contains(run); }
    void setTicked(const QList<RunId> &runs, bool isTicked);

    // It may be a run of an awaited file.
    RunId baseline() const { return m_baseline; }
    void setBaseline(RunId run);

    // An empty value goes back to what the file says.
    void setCondition(const QList<RunId> &runs, Condition condition, const QString &value);

    // What the user has set on these runs, and setting it: their corrections, names and colours.
    QList<SavedRun> edits(const QList<RunId> &runs) const;
    void setEdits(const QList<SavedRun> &edits);

    // These two are of this workspace alone. Such peaks come before all others.
    void setCosts(const QString &device, const DeviceCosts &costs);
    void setPeaks(const DevicePeaks &peaks);

    // Reads the built-in peaks and the user's. Trouble with the user's file becomes a problem.
    void loadPeaks(const QString &builtInPath, const QString &usersPath);
    const QList<DevicePeaks> &peakTable() const { return m_peaks; }
    // Applies them, and adds them to the user's file; peaks without any rate take the entry away.
    // Returns why they could not be saved.
    std::optional<QString> saveOwnPeaks(DevicePeaks peaks);

signals:
    // Runs came or went, or their labels or conditions changed.
    void runsChanged();
    // That, or the ticks or the baseline.
    void changed();
    // All was closed, so that nothing earlier can be undone.
    void cleared();
    // Empty if the correction was taken back.
    void batchCorrected(Layerscope::RunId run, const QString &batch);

private:
    void replaceRuns(const ProfilePtr &profile);
    void assignStyles();
    void publishRuns();
    SavedRun savedRun(const RunView &run) const;
    QList<SavedRun> &runsSetAside(const Source &source);
    void discard(const QString &path);

    RunViews m_runs;
    // What was set on closed runs, and on the runs of files that have not been read yet.
    QList<SavedFile> m_setAside;
    QList<ProfilePtr> m_failed;
    QSet<RunId> m_unticked;
    RunId m_baseline = RunId::None;
    QMap<QString, SavedDevice> m_devices;
    int m_nextId = 0;
    QList<DevicePeaks> m_peaks;
    QString m_usersPeaksPath;
    QList<Diagnostic> m_peakProblems;
};

} // namespace Layerscope
