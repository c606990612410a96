#include "mainwindow.h"

#include "answertables.h"
#include "attach.h"
#include "datatable.h"
#include "findingspanel.h"
#include "inspector.h"
#include "missingfilebar.h"
#include "panelfitter.h"
#include "peakfile.h"
#include "preferences.h"
#include "resources.h"
#include "runspanel.h"
#include "saveas.h"
#include "settingsdialog.h"
#include "statusbar.h"
#include "tablewriter.h"
#include "viewpage.h"
#include "viewstack.h"
#include "welcomepage.h"
#include "workspacedocument.h"
#include "workspacefile.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>

namespace Layerscope {
namespace {

QStringList localFiles(const QMimeData *data)
{
    QStringList paths;
    for (const QUrl &url : data->urls()) {
        if (url.isLocalFile())
            paths += url.toLocalFile();
    }
    return paths;
}

} // namespace

MainWindow::MainWindow()
    : m_pages(new QStackedWidget)
    , m_views(new ViewStack(&m_workspace, &m_selection))
    , m_document(
          new WorkspaceDocument(&m_workspace, &m_selection, &m_loader, &m_opener, m_views, this))
    , m_runs(new RunsPanel(&m_workspace, &m_selection))
    , m_problems(new WrappingList)
    , m_status(new StatusBar(&m_selection, &m_loader))
{
    QApplication::setWindowIcon(QIcon(iconPath()));
    setAcceptDrops(true);
    setStatusBar(m_status);
    const QList<QAction *> openingActions = createOpeningActions();
    createPages(openingActions);
    createDocks();
    createFileMenu(openingActions);
    createEditMenu();
    createModelActions();
    menuBar()->addMenu(tr("R&un"))->addActions(m_runs->actions());
    createViewMenu();
    createHelpMenu();
    restoreLayout();

    connect(m_views, &ViewStack::filesWanted, openingActions.first(), &QAction::trigger);
    connect(&m_opener, &Opener::troubled, this, &MainWindow::showTrouble);
    connect(
        &m_opener, &Opener::assignmentRefused, this,
        [this](const QString &cause) { showWarning(this, tr("Not Set"), cause); },
        Qt::QueuedConnection);
    connect(
        &m_opener, &Opener::modelRefused, this,
        [this](const QString &cause) { showWarning(this, tr("Model Not Attached"), cause); },
        Qt::QueuedConnection);
    connect(&m_opener, &Opener::newFileSelected, m_views, &ViewStack::showUsefulView);
    connect(&m_opener, &Opener::wentStale, this, &MainWindow::revealProblems);
    connect(&m_loader, &Loader::started, this, [this] { showViews(true); });
    connect(&m_loader, &Loader::finished, this, &MainWindow::showFittingPage);
    connect(&m_workspace, &Workspace::runsChanged, this, &MainWindow::showFittingPage);
    connect(&m_workspace, &Workspace::runsChanged, this, &MainWindow::showProblems);
    connect(m_status, &StatusBar::problemsClicked, m_problemsDock->toggleViewAction(),
            &QAction::trigger);
    m_workspace.loadPeaks(builtInPeaksPath(), PeakFile::usersPath());
}

MainWindow::~MainWindow()
{
    // These use the workspace and the selection, which as members would go before them.
    m_views->blockSignals(true);
    delete m_fitter;
    delete m_document;
    delete centralWidget();
    qDeleteAll(m_docks);
}

void MainWindow::createPages(const QList<QAction *> &openingActions)
{
    auto *welcome = new WelcomePage(openingActions);
    connect(welcome, &WelcomePage::recentChosen, this,
            [this](const QString &path) { open({path}); });
    m_pages->addWidget(m_views);
    m_pages->addWidget(welcome);
    setCentralWidget(new QWidget);
    auto *layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(new MissingFileBar(&m_workspace, &m_loader, &m_opener));
    layout->addWidget(m_pages, 1);
}

void MainWindow::createDocks()
{
    auto *findings = new FindingsPanel(&m_workspace, &m_selection);
    connect(m_views, &ViewStack::frontChanged, findings,
            [this, findings] { findings->showFindingsOfView(currentPage()->answer().findings); });
    connect(findings, &FindingsPanel::timelineWanted, m_views, &ViewStack::showEvents);

    m_problems->setAccessibleName(tr("Import Problems"));
    connect(m_problems, &QListWidget::itemActivated, this, [this](const QListWidgetItem *item) {
        const QString path = item->data(Qt::UserRole).toString();
        for (const ProfilePtr &profile : m_workspace.failedProfiles()) {
            if (profile->path == path && !profile->settings.isEmpty())
                askForSettings(profile);
        }
    });
    // So that the list of problems takes no room from the panels at the sides.
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addDock("runs", tr("Runs"), m_runs, Qt::LeftDockWidgetArea);
    addDock("findings", tr("Findings"), findings, Qt::LeftDockWidgetArea);
    addDock("inspector", tr("Inspector"), new Inspector(&m_workspace, &m_selection),
            Qt::RightDockWidgetArea);
    m_problemsDock =
        addDock("problems", tr("Import Problems"), m_problems, Qt::BottomDockWidgetArea);
    m_problemsDock->hide();
    m_fitter = new PanelFitter(this, m_docks.first(2), m_docks[2]);
}

QDockWidget *MainWindow::addDock(const QString &name, const QString &title, QWidget *content,
                                 Qt::DockWidgetArea area)
{
    auto *dock = new QDockWidget(title);
    dock->setObjectName(name);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return m_docks.emplace_back(dock);
}

bool MainWindow::isBusy() const
{
    return m_opener.isBusy()
           || std::ranges::any_of(findChildren<LatestJob *>(), &LatestJob::isBusy);
}

// On a small screen the panels share one side, which leaves most of the width to the view.
void MainWindow::arrangeDocks()
{
    const int line = fontMetrics().height();
    const bool isWide = width() >= 100 * line;
    QList<QDockWidget *> left = m_docks;
    left.removeOne(m_problemsDock);
    QDockWidget *inspector = left.last();
    for (QDockWidget *dock : std::as_const(left)) {
        dock->setFloating(false);
        addDockWidget(
            isWide && dock == inspector ? Qt::RightDockWidgetArea : Qt::LeftDockWidgetArea, dock);
        dock->show();
    }

    resizeDocks(left, {17 * line, 17 * line, (isWide ? 20 : 17) * line}, Qt::Horizontal);
    m_docksToShow.clear();
    m_hidePanels->setChecked(false);
    m_fitter->request();
}

ViewPage *MainWindow::currentPage() const
{
    return m_views->currentPage();
}

void MainWindow::open(QStringList paths, const QString &format, const QStringList &assignments,
                      const QString &modelPath)
{
    m_opener.assignWhenOpened(assignments);
    // A workspace replaces what is open, so it comes first, and only one can.
    const QString workspace =
        paths.value(std::ranges::find_if(paths, WorkspaceFile::isAt) - paths.begin());
    if (!workspace.isEmpty() && !m_document->open(workspace)) {
        m_opener.assignWhenOpened({});
        return;
    }
    paths.removeIf(WorkspaceFile::isAt);
    m_opener.open(paths, format, modelPath);
    paths.removeIf([](const QString &path) {
        const QFileInfo file(path);
        return samplePaths().contains(path) || !(file.isFile() || file.isDir());
    });
    if (!paths.isEmpty())
        Preferences().addRecentPaths(paths);
}

void MainWindow::greet()
{
    if (!Preferences().recentPaths().isEmpty())
        return;
    m_opener.showSamplesUntilFirstFile();
    const auto showLastSample = [this] {
        const RunViews &runs = m_workspace.runs();
        if (!runs.isEmpty() && runs.last().profile->path == samplePaths().last()) {
            m_selection.setRun(runs.last().id);
            m_views->showUsefulView();
        }
    };
    connect(&m_loader, &Loader::finished, this, showLastSample, Qt::SingleShotConnection);
}

void MainWindow::openData(const QMimeData *data)
{
    if (!data)
        return;
    if (const QStringList files = localFiles(data); !files.isEmpty())
        open(files);
    else if (data->hasText())
        m_opener.openText(data->text());
}

void MainWindow::showFittingPage()
{
    showViews(!m_workspace.runs().isEmpty() || m_loader.isBusy());
}

// The panels have nothing to say beside the welcome page.
void MainWindow::showViews(bool areShown)
{
    if (areShown == (m_pages->currentWidget() == m_views))
        return;
    m_pages->setCurrentIndex(areShown ? 0 : 1);
    if (areShown)
        currentPage()->tables()->front()->setFocus();
    for (const QDockWidget *dock : std::as_const(m_docks))
        dock->toggleViewAction()->setEnabled(areShown || dock == m_problemsDock);
    showPanels(areShown && !m_hidePanels->isChecked());
}

void MainWindow::showPanels(bool areShown)
{
    for (QDockWidget *dock : std::as_const(m_docks)) {
        if (areShown && m_docksToShow.removeOne(dock)) {
            dock->show();
        } else if (!areShown && !dock->isHidden() && dock != m_problemsDock) {
            m_docksToShow += dock;
            dock->hide();
        }
    }
    m_fitter->request();
}

void MainWindow::showProblems()
{
    const QList<Diagnostic> problems =
        ParserRegistry::installed().problems() + m_workspace.problems();
    m_problems->clear();
    for (Diagnostic problem : problems) {
        const QString path = std::exchange(problem.path, QFileInfo(problem.path).fileName());
        const bool canBeSettled = problem.cause.contains("--set ");
        problem.cause = withoutCommandLineAdvice(problem.cause);
        if (canBeSettled)
            problem.cause = tr("%1; double-click to settle it").arg(problem.cause);
        const QStringList effects = {tr("Warning: %1"), tr("Partly read: %1"),
                                     tr("Not opened: %1")};
        auto *item = new QListWidgetItem(
            effects[qsizetype(problem.severity)].arg(printable(problem.text())), m_problems);
        item->setData(Qt::UserRole, path);
        item->setToolTip(plainToolTip(path));
    }
    m_status->showProblems(problems.isEmpty() ? tr("No problems")
                                              : tr("%Ln problem(s)", nullptr, problems.size()),
                           std::ranges::any_of(problems, [](const Diagnostic &problem) {
                               return problem.severity != Diagnostic::Severity::Warning;
                           }));
    if (problems.isEmpty())
        m_problemsDock->hide();
}

void MainWindow::revealProblems()
{
    m_problemsDock->show();
    resizeDocks({m_problemsDock}, {7 * fontMetrics().height()}, Qt::Vertical);
}

void MainWindow::showTrouble(const LoadResult &result)
{
    revealProblems();
    if (result.outcome == Outcome::Failed && !result.profile->settings.isEmpty())
        askForSettings(result.profile);
}

void MainWindow::askForSettings(const ProfilePtr &profile)
{
    const auto tryOut = [profile](const QMap<QString, QString> &settings) {
        return load({}, {.format = profile->format,
                         .settings = settings,
                         .content = profile->preview.text})
            .profile;
    };
    auto *dialog = new SettingsDialog(*profile, tryOut, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, source = profile->source()]() mutable {
        source.settings = dialog->settings();
        m_opener.open({source});
    });
    dialog->open();
}

void MainWindow::saveLayout()
{
    showViews(true);
    showPanels(true);
    m_problemsDock->hide();
    Preferences preferences;
    preferences.setValue("window/geometry", saveGeometry());
    preferences.setValue("window/docks", saveState());
    m_views->saveLayout(preferences);
}

void MainWindow::restoreLayout()
{
    Preferences preferences;

    if (!restoreGeometry(preferences.value("window/geometry").toByteArray())) {
        const QSize room = screen()->availableSize();
        const QSize wanted = (QSize(102, 62) * fontMetrics().height()).expandedTo(room * 0.7);
        resize(wanted.boundedTo(room));
        if (size() != wanted)
            setWindowState(Qt::WindowMaximized);
    }
    if (!restoreState(preferences.value("window/docks").toByteArray()))
        arrangeDocks();
    m_views->restoreLayout(preferences);
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    event->setAccepted(m_document->mayDiscard());
    if (event->isAccepted())
        saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (!localFiles(event->mimeData()).isEmpty()
        || (event->mimeData()->hasText() && !event->source())) {
        event->setDropAction(Qt::CopyAction); // A move would let the source delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const QStringList files = localFiles(event->mimeData());
    const RunView *run = m_runs->runAt(mapToGlobal(event->position().toPoint()));
    if (run && takesModel(*run) && files.size() == 1 && isModelFile(files.first()))
        m_opener.attach(*run->profile, files.first());
    else
        openData(event->mimeData());
}

} // namespace Layerscope
