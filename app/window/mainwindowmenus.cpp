// The main window's menus.

#include "exportmenu.h"
#include "mainwindow.h"
#include "notices.h"
#include "preferences.h"
#include "recordinghelp.h"
#include "report.h"
#include "resources.h"
#include "runspanel.h"
#include "saveas.h"
#include "tablewriter.h"
#include "thememenu.h"
#include "viewpage.h"
#include "viewstack.h"
#include "workspacedocument.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>

namespace Layerscope {

QList<QAction *> MainWindow::createOpeningActions()
{
    const auto make = [this](const char *name, const QString &text, const QKeySequence &keys,
                             auto act) {
        auto *action = new QAction(text, this);
        action->setObjectName(name);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    constexpr auto opening = Preferences::Purpose::Opening;
    const auto openChosen = [=, this](const QStringList &paths) {
        if (paths.value(0).isEmpty())
            return;
        Preferences().setLastFolder(opening, QFileInfo(paths.first()).path());
        open(paths);
    };
    return {
        make("open", tr("&Open…"), QKeySequence::Open,
             [=, this] {
                 openChosen(QFileDialog::getOpenFileNames(this, tr("Open Profiles or a Workspace"),
                                                          Preferences().lastFolder(opening)));
             }),
        make("openFolder", tr("Open &Folder…"), QKeySequence(tr("Ctrl+Shift+O")),
             [=, this] {
                 openChosen(
                     {QFileDialog::getExistingDirectory(this, tr("Open the Profiles in a Folder"),
                                                        Preferences().lastFolder(opening))});
             }),
        make("paste", tr("Open Clip&board"), QKeySequence::Paste,
             [this] { openData(QApplication::clipboard()->mimeData()); }),
        make("samples", tr("Open Sa&mples"), {}, [this] { open(samplePaths()); }),
    };
}

QAction *MainWindow::needingRuns(QAction *action)
{
    connect(&m_workspace, &Workspace::runsChanged, action,
            [this, action] { action->setEnabled(!m_workspace.runs().isEmpty()); });
    return action;
}

void MainWindow::createFileMenu(const QList<QAction *> &openingActions)
{
    QMenu *menu = menuBar()->addMenu(tr("&File"));
    menu->addActions(openingActions);
    QMenu *recent = menu->addMenu(tr("Open Recen&t"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecentPaths(recent); });
    menu->addSeparator();

    menu->addAction(tr("Re&load"), QKeySequence(Qt::Key_F5), this, [this] {
        m_reloader.reloadAll();
        m_opener.openNewFilesInFolders();
    });
    QAction *watch = menu->addAction(tr("Reload When Files C&hange"));
    watch->setObjectName("watch");
    watch->setCheckable(true);
    connect(watch, &QAction::toggled, &m_reloader, &Reloader::setWatching);
    watch->setChecked(Preferences().value("watch", true).toBool());
    connect(watch, &QAction::triggered, this,
            [](bool isOn) { Preferences().setValue("watch", isOn); });
    QAction *settings = menu->addAction(tr("&Import Settings…"), this,
                                        [this] { askForSettings(m_selection.run()->profile); });
    connect(&m_selection, &Selection::runChanged, settings, [this, settings] {
        settings->setEnabled(m_selection.run() && !m_selection.run()->profile->settings.isEmpty());
    });
    settings->setObjectName("importSettings");
    m_runs->addAction(settings);
    menu->addSeparator();

    needingRuns(menu->addAction(tr("&Save Workspace"), QKeySequence::Save, m_document,
                                &WorkspaceDocument::save));
    needingRuns(menu->addAction(tr("Save Workspace &As…"), QKeySequence(tr("Ctrl+Shift+S")),
                                m_document, &WorkspaceDocument::saveAs));
    QAction *exports = needingRuns(menu->addAction(tr("&Export")));
    const auto offerExports = [this, exports] {
        exports->setMenu(currentPage()->exportMenu());
        exports->setText(tr("&Export"));
    };
    connect(m_views, &ViewStack::currentChanged, exports, offerExports);
    offerExports();
    QAction *report = menu->addAction(tr("Save &Report…"), QKeySequence(tr("Ctrl+R")), this,
                                      &MainWindow::saveReport);
    connect(&m_workspace, &Workspace::changed, report,
            [this, report] { report->setEnabled(!m_workspace.tickedRuns().isEmpty()); });
    menu->addSeparator();
    menu->addAction(tr("&Close All"), QKeySequence(tr("Ctrl+Shift+W")), m_document,
                    &WorkspaceDocument::close);
    menu->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);
}

void MainWindow::saveReport()
{
    const auto target = askWhereToSave(this, tr("report"), {{tr("Web page"), "html"}});
    if (!target)
        return;
    // A job of its own, since a second report must not cancel the first.
    auto *owner = new QObject(this);
    LatestJob::Work work = [this, owner, path = target->path,
                            subject = subjectOf(m_workspace, m_selection),
                            states = m_views->state().views](const std::stop_token &stop) {
        return [=, this, page = makeReport(subject, states, stop)] {
            saveOrWarn(this, path, page.html(chartFigure), m_workspace.inputPaths());
            owner->deleteLater();
        };
    };
    (new LatestJob([work] { return work; }, owner))->request();
}

void MainWindow::listRecentPaths(QMenu *menu)
{
    menu->clear();
    const QStringList paths = Preferences().recentPaths();
    for (const QString &path : paths)
        menu->addAction(printable(shortened(path, 80)).replace(u'&', "&&"), this,
                        [this, path] { open({path}); });
    menu->addSeparator();
    menu->addAction(tr("&Clear the List"), this, [] { Preferences().clearRecentPaths(); })
        ->setEnabled(!paths.isEmpty());
}

void MainWindow::createModelActions()
{
    QAction *attach = m_runs->addAction(tr("Attach &Model…"), this, [this] {
        const ProfilePtr profile = m_selection.run()->profile;
        const QString path = QFileDialog::getOpenFileName(this, tr("Attach a Model"),
                                                          QFileInfo(profile->path).path());
        if (!path.isEmpty())
            m_opener.attach(*profile, path);
    });
    QAction *detach = m_runs->addAction(
        tr("&Detach Model"), this, [this] { m_opener.attach(*m_selection.run()->profile, {}); });
    attach->setObjectName("attachModel");
    detach->setObjectName("detachModel");
    const auto enable = [=, this] {
        const RunView *run = m_selection.run();
        attach->setEnabled(run && takesModel(*run));
        detach->setEnabled(run && !run->profile->modelPath.isEmpty());
    };
    connect(&m_selection, &Selection::runChanged, this, enable);
    enable();
}

void MainWindow::createEditMenu()
{
    QMenu *menu = menuBar()->addMenu(tr("&Edit"));
    QAction *undo = m_runs->history()->createUndoAction(this);
    QAction *redo = m_runs->history()->createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu->addActions({undo, redo});
}

void MainWindow::createViewMenu()
{
    QMenu *menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(m_views->historyActions());
    menu->addSeparator();
    View::Takes group = View::Takes::CurrentRun;
    for (const View &view : allViews()) {
        if (std::exchange(group, view.takes) != view.takes)
            menu->addSeparator();
        const QKeySequence keys = view.shortcutDigit
                                      ? Qt::CTRL | Qt::Key(Qt::Key_0 + *view.shortcutDigit)
                                      : QKeySequence();
        QAction *action = menu->addAction(view.title, keys, this,
                                          [this, name = view.name] { m_views->showView(name); });
        action->setObjectName("show-" + view.name);
        needingRuns(action);
    }
    menu->addSeparator();
    needingRuns(menu->addAction(tr("&Filter"), QKeySequence::Find, this,
                                [this] { currentPage()->focusFilter(); }));
    menu->addSeparator();
    for (const QDockWidget *dock : std::as_const(m_docks))
        menu->addAction(dock->toggleViewAction());
    m_hidePanels = needingRuns(menu->addAction(tr("&Hide All Panels"), QKeySequence(Qt::Key_F9),
                                               this, [this](bool hides) { showPanels(!hides); }));
    m_hidePanels->setCheckable(true);
    needingRuns(menu->addAction(tr("Reset &Panels"), this, &MainWindow::arrangeDocks))
        ->setObjectName("resetPanels");
    menu->addMenu(new ThemeMenu(this));
}

void MainWindow::createHelpMenu()
{
    QMenu *menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("How to &Record a Profile"), QKeySequence::HelpContents, this, [this] {
        QDialog dialog(this);
        dialog.setWindowTitle(tr("How to Record a Profile"));
        (new QVBoxLayout(&dialog))->addWidget(new RecordingHelp);
        dialog.resize(46 * fontMetrics().height(), 20 * fontMetrics().height());
        dialog.exec();
    });
    menu->addAction(tr("&About Layerscope"), this, [this] {
        QMessageBox::about(this, tr("About Layerscope"),
                           tr("Layerscope %1, a viewer for neural-network profiles.\n\nFree "
                              "software under the GNU GPL, version 3 or later. "
                              "The samples’ figures were measured by the DeepPool project and by "
                              "the contributors to TVM’s TopHub.")
                               .arg(QApplication::applicationVersion()));
    });
}

} // namespace Layerscope
