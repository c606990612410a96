#pragma once

#include "opener.h"
#include "reloader.h"

#include <QMainWindow>

class QMimeData;
class QStackedWidget;

namespace Layerscope {

class PanelFitter;
class RunsPanel;
class StatusBar;
class ViewPage;
class ViewStack;
class WorkspaceDocument;
class WrappingList;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    // Profiles, folders or a workspace. An empty format is recognised. `assignments` are those of
    // --set, and the model is that of --attach.
    void open(QStringList paths, const QString &format = {}, const QStringList &assignments = {},
              const QString &modelPath = {});
    // For a launch without files: the samples for a new user, else the welcome page.
    void greet();

    Workspace *workspace() { return &m_workspace; }
    Selection *selection() { return &m_selection; }
    // Reading files, or working out something to show.
    bool isBusy() const;
    ViewPage *currentPage() const;

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void createPages(const QList<QAction *> &openingActions);
    void createDocks();
    QDockWidget *addDock(const QString &name, const QString &title, QWidget *content,
                         Qt::DockWidgetArea area);
    void showFittingPage();
    void showViews(bool areShown);
    void showPanels(bool areShown);
    void showProblems();
    void revealProblems();
    void showTrouble(const LoadResult &result);
    void askForSettings(const ProfilePtr &profile);
    void openData(const QMimeData *data);
    void arrangeDocks();
    void saveLayout();
    void restoreLayout();

    // In mainwindowmenus.cpp.
    QList<QAction *> createOpeningActions();
    void createFileMenu(const QList<QAction *> &openingActions);
    void createEditMenu();
    void createModelActions();
    void createViewMenu();
    void createHelpMenu();
    void listRecentPaths(QMenu *menu);
    void saveReport();
    QAction *needingRuns(QAction *action);

    Workspace m_workspace;
    Selection m_selection{&m_workspace};
    Loader m_loader;
    Opener m_opener{&m_workspace, &m_selection, &m_loader};
    Reloader m_reloader{&m_workspace, &m_loader};
    QStackedWidget *m_pages;
    ViewStack *m_views;
    WorkspaceDocument *m_document;
    RunsPanel *m_runs;
    WrappingList *m_problems;
    StatusBar *m_status;
    QList<QDockWidget *> m_docks;
    QDockWidget *m_problemsDock = nullptr;
    PanelFitter *m_fitter = nullptr;
    QAction *m_hidePanels = nullptr;
    QList<QDockWidget *>
        m_docksToShow; // When the welcome page makes way, or the user wants them back.
};

} // namespace Layerscope
