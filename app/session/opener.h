#pragma once

#include "loader.h"
#include "selection.h"

namespace Layerscope {

// Whether a model can be attached to its file, which must then be read again.
bool takesModel(const RunView &run);

// Brings files, folders and pasted text into the workspace, and shows what was opened.
class Opener : public QObject
{
    Q_OBJECT

public:
    Opener(Workspace *workspace, Selection *selection, Loader *loader, QObject *parent = nullptr);

    // An empty format is recognised.
    void open(const QStringList &paths, const QString &format = {}, const QString &modelPath = {});
    void open(QList<Source> sources);
    // Reads the file again with this model; with none, it takes its model away.
    void attach(const Profile &profile, const QString &modelPath);
    void openText(const QString &text);
    // Those that have appeared since in the folders that were opened.
    void openNewFilesInFolders();
    // Applies these assignments of --set to all that is opened until the reading is done.
    void assignWhenOpened(const QStringList &assignments) { m_assignments = assignments; }
    // They give a first launch something to show, and make way for the user's own files.
    void showSamplesUntilFirstFile();
    // Also stops what is being read.
    void closeAll();
    bool isBusy() const
    {
        return m_loader->isBusy() || !m_listings.isEmpty() || !m_assignments.isEmpty();
    }

signals:
    // Of a file that the user asked for, and that could not be read whole.
    void troubled(const Layerscope::LoadResult &result);
    // A file that changed cannot be read any more, so its old runs stay.
    void wentStale();
    void assignmentRefused(const QString &cause);
    void modelRefused(const QString &cause);
    // The current run is now one of a file that the user has just opened.
    void newFileSelected();

private:
    struct Folder
    {
        QString format;
        QString modelPath;
        QStringList listed; // A file that the user has closed since must not come back.
    };

    void openFolder(const QString &path);
    void applyPendingAssignments();
    void adopt(const QList<LoadResult> &results, Loader::Progress progress);
    void applyBatch(RunId id, const QString &value);

    Workspace *m_workspace;
    Selection *m_selection;
    Loader *m_loader;
    QList<QObject *> m_listings; // The watchers of folders that are being looked through.
    QMap<QString, Folder> m_folders;
    QStringList m_assignments;
    QStringList m_tryingModel; // Paths of files that stay as they are if it does not fit.
    int m_pastes = 0;
    bool m_samplesMakeWay = false;
    bool m_showsNextFile = false;
};

} // namespace Layerscope
