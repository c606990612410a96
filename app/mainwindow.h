#pragma once

#include "loader.h"
#include "selection.h"

#include <QMainWindow>
#include <QTemporaryDir>

class QMimeData;

namespace Layerscope {

class AnalysisView;
class ProblemsModel;
class RunsPanel;
class StatusBar;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    void open(const QStringList &paths, const LoadOptions &options = {});
    // They give a first launch something to show, and make way for the user's own files.
    void showSamplesUntilFirstFile();

    Workspace *workspace() { return &m_workspace; }
    Selection *selection() { return &m_selection; }
    const Loader *loader() const { return &m_loader; }
    AnalysisView *currentView() const;

signals:
    void currentViewChanged();

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    QDockWidget *addDock(const QString &name, const QString &title, QWidget *content,
                         Qt::DockWidgetArea area);
    void addFindingsDock();
    void saveReport();
    void createMenus();
    void chooseFiles();
    void openData(const QMimeData *data);
    void adopt(const LoadResult &result);
    void askForSettings(const ProfilePtr &profile);
    void readAgain(const Profile &profile, const QMap<QString, QString> &settings);
    void applyBatch(const QList<RunId> &runs, Condition condition, const QString &value);
    void showProblems();

    std::optional<QTemporaryDir> m_pasteFolder;
    int m_pastes = 0;
    Workspace m_workspace;
    Selection m_selection{&m_workspace};
    Loader m_loader;
    QTabWidget *m_views;
    RunsPanel *m_runs;
    ProblemsModel *m_problems;
    StatusBar *m_status;
    QList<QDockWidget *> m_docks;
    QDockWidget *m_problemsDock = nullptr;
    QString m_lastFolder;
    bool m_samplesMakeWay = false;
    bool m_showsNextFile = false;
};

} // namespace Layerscope
