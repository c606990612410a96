#pragma once

#include "opener.h"

#include <QTimer>

namespace Layerscope {

class ViewStack;

// The workspace as a file: opening and saving it, the window's title, and unsaved changes.
class WorkspaceDocument : public QObject
{
    Q_OBJECT

public:
    WorkspaceDocument(Workspace *workspace, Selection *selection, Loader *loader, Opener *opener,
                      ViewStack *views, QWidget *window);

    // These tell the user what went wrong, and return whether they went through.
    bool open(const QString &path);
    bool save();
    bool saveAs();
    bool close();
    // Offers to save what would be lost. False if the user would rather go on.
    bool mayDiscard();

private:
    SavedWorkspace current() const;
    QByteArray fingerprint() const;
    bool hasUnsavedChanges() const;
    bool saveTo(const QString &path);
    void setFile(const QString &path);
    void showSavedView();
    void updateTitle();

    Workspace *m_workspace;
    Selection *m_selection;
    Opener *m_opener;
    ViewStack *m_views;
    QWidget *m_window;
    QString m_path;
    QByteArray m_savedFingerprint;
    QByteArray m_contentOnDisk; // As this window last read or wrote it.
    std::optional<ViewState> m_viewToShow; // Once the files have been read.
    std::optional<SavedSelection> m_awaitedSelection; // Its file may yet be located.
    QTimer m_titleTimer;
};

} // namespace Layerscope
