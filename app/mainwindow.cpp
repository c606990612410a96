#include "mainwindow.h"

#include "compareview.h"
#include "datatable.h"
#include "diffview.h"
#include "estimateview.h"
#include "findingspanel.h"
#include "inspector.h"
#include "layersview.h"
#include "peakfile.h"
#include "problemsmodel.h"
#include "report.h"
#include "resources.h"
#include "rooflineview.h"
#include "runspanel.h"
#include "saveas.h"
#include "savefile.h"
#include "scalingview.h"
#include "settingsdialog.h"
#include "statusbar.h"
#include "tuningview.h"
#include "viewstack.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QTabWidget>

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
    : m_views(new QTabWidget)
    , m_runs(new RunsPanel(&m_workspace, &m_selection))
    , m_problems(new ProblemsModel(this))
    , m_status(new StatusBar(&m_selection, &m_loader))
{
    setWindowTitle("Layerscope");
    setAcceptDrops(true);
    setStatusBar(m_status);
    m_views->setObjectName("views");
    m_views->setDocumentMode(true);
    m_views->addTab(new LayersView(&m_workspace, &m_selection), tr("Layers"));
    m_views->addTab(new ScalingView(&m_workspace, &m_selection), tr("Scaling"));
    auto *comparisons =
        new ViewStack({{tr("Devices"), new CompareView(&m_workspace, &m_selection)},
                       {tr("Estimate"), new EstimateView(&m_workspace, &m_selection)},
                       {tr("Diff"), new DiffView(&m_workspace, &m_selection)}});
    m_views->addTab(comparisons, tr("Compare"));
    connect(m_views, &QTabWidget::currentChanged, this, &MainWindow::currentViewChanged);
    connect(comparisons, &ViewStack::currentChanged, this, &MainWindow::currentViewChanged);
    m_views->addTab(new RooflineView(&m_workspace, &m_selection), tr("Roofline"));
    m_views->addTab(new TuningView(&m_workspace, &m_selection), tr("Tuning"));
    setCentralWidget(m_views);

    addDock("runs", tr("Runs"), m_runs, Qt::LeftDockWidgetArea);
    addFindingsDock();
    addDock("inspector", tr("Inspector"), new Inspector(&m_workspace, &m_selection),
            Qt::RightDockWidgetArea);
    m_problemsDock = addDock("problems", tr("Import Problems"), new DataTable(m_problems),
                             Qt::BottomDockWidgetArea);
    m_problemsDock->hide();
    createMenus();

    connect(&m_loader, &Loader::loaded, this, &MainWindow::adopt);
    connect(&m_workspace, &Workspace::runsChanged, this, &MainWindow::showProblems);
    connect(&m_workspace, &Workspace::conditionSet, this, &MainWindow::applyBatch);
    connect(m_status, &StatusBar::problemsClicked, m_problemsDock->toggleViewAction(),
            &QAction::trigger);
    m_workspace.loadPeaks(builtInPeaksPath(), PeakFile::usersPath());
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
}

MainWindow::~MainWindow()
{
    // These use the workspace and the selection, which as members would go before them.
    disconnect(this, &MainWindow::currentViewChanged, nullptr, nullptr);
    delete m_views;
    qDeleteAll(m_docks);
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

void MainWindow::addFindingsDock()
{
    auto *panel = new FindingsPanel(&m_workspace, &m_selection);
    addDock("findings", tr("Findings"), panel, Qt::LeftDockWidgetArea);
    connect(this, &MainWindow::currentViewChanged, panel,
            [this, panel] { panel->setView(currentView()); });
}

void MainWindow::saveReport()
{
    const auto content = [this](const QString &) {
        return makeReport(m_workspace.tickedRuns(), m_workspace.baseline(),
                          findChild<ScalingView *>()->budgetS());
    };
    saveAs(this, "report", {{tr("Web page"), "html"}}, content, m_workspace.inputPaths());
}

void MainWindow::createMenus()
{
    QMenu *file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::chooseFiles);
    file->addAction(tr("Open Clip&board"), QKeySequence::Paste, this,
                    [this] { openData(QApplication::clipboard()->mimeData()); });
    file->addAction(tr("Open &Samples"), this, [this] { open(samplePaths()); });
    QAction *settings = file->addAction(tr("&Import Settings…"), this,
                                        [this] { askForSettings(m_selection.run()->profile); });
    settings->setEnabled(false);
    connect(&m_selection, &Selection::runChanged, settings, [this, settings] {
        settings->setEnabled(m_selection.run() && !m_selection.run()->profile->settings.isEmpty());
    });
    m_runs->addAction(settings);
    file->addAction(tr("&Close All"), QKeySequence(tr("Ctrl+Shift+W")), &m_workspace,
                    &Workspace::closeAll);
    file->addSeparator();
    QAction *exports = file->addAction(tr("&Export"));
    const auto offerExports = [this, exports] {
        exports->setMenu(currentView()->exportMenu());
        exports->setText(tr("&Export"));
    };
    connect(this, &MainWindow::currentViewChanged, exports, offerExports);
    offerExports();
    QAction *report = file->addAction(tr("Save &Report…"), QKeySequence(tr("Ctrl+R")), this,
                                      &MainWindow::saveReport);
    connect(&m_workspace, &Workspace::changed, report,
            [this, report] { report->setEnabled(!m_workspace.tickedRuns().isEmpty()); });
    file->addSeparator();
    file->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);

    menuBar()->addMenu(tr("R&un"))->addActions(m_runs->actions());

    QMenu *view = menuBar()->addMenu(tr("&View"));
    for (int tab = 0; tab < m_views->count(); ++tab) {
        view->addAction(m_views->tabText(tab), Qt::CTRL | Qt::Key(Qt::Key_1 + tab), this,
                        [this, tab] { m_views->setCurrentIndex(tab); });
    }
    view->addSeparator();
    view->addAction(tr("&Filter"), QKeySequence::Find, this,
                    [this] { currentView()->focusFilter(); });
    view->addSeparator();
    for (const QDockWidget *dock : std::as_const(m_docks))
        view->addAction(dock->toggleViewAction());

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Layerscope"), this, [this] {
        QMessageBox::about(this, tr("About Layerscope"),
                           tr("Layerscope %1, a viewer for neural-network profiles.\n\nFree "
                              "software under the GNU GPL, version 3 or later. "
                              "The samples’ figures were measured by the DeepPool project and by "
                              "the contributors to TVM’s TopHub.")
                               .arg(QApplication::applicationVersion()));
    });
}

AnalysisView *MainWindow::currentView() const
{
    QWidget *page = m_views->currentWidget();
    const auto *stack = qobject_cast<ViewStack *>(page);
    return static_cast<AnalysisView *>(stack ? stack->currentWidget() : page);
}

void MainWindow::open(const QStringList &paths, const LoadOptions &options)
{
    if (paths == samplePaths())
        m_samplesMakeWay = false;
    m_showsNextFile = true;
    m_loader.start(paths, options);
}

void MainWindow::showSamplesUntilFirstFile()
{
    open(samplePaths());
    m_samplesMakeWay = true;
}

void MainWindow::chooseFiles()
{
    const QStringList paths =
        QFileDialog::getOpenFileNames(this, tr("Open Profiles"), m_lastFolder);
    if (paths.isEmpty())
        return;
    m_lastFolder = QFileInfo(paths.first()).path();
    open(paths);
}

// Text goes through a file, so that it is read, and can be read again, like any other.
void MainWindow::openData(const QMimeData *data)
{
    const QStringList files = data ? localFiles(data) : QStringList();
    if (!files.isEmpty() || !data || !data->hasText()) {
        open(files);
        return;
    }
    if (!m_pasteFolder)
        m_pasteFolder.emplace();
    const QString path = m_pasteFolder->filePath(tr("Pasted text %1").arg(++m_pastes));
    if (const auto failure = saveFile(path, data->text().toUtf8(), {}))
        showWarning(this, tr("Paste failed"), *failure);
    else
        open({path});
}

void MainWindow::adopt(const LoadResult &result)
{
    const ProfilePtr &profile = result.profile;
    const bool isSample = samplePaths().contains(profile->path);
    if (!isSample && result.outcome != Outcome::Failed && std::exchange(m_samplesMakeWay, false))
        m_workspace.closeAll();
    m_workspace.add(profile);

    if (result.outcome != Outcome::Complete) {
        m_problemsDock->show();
        resizeDocks({m_problemsDock}, {7 * fontMetrics().height()}, Qt::Vertical);
    }
    if (result.outcome == Outcome::Failed && !profile->settings.isEmpty())
        askForSettings(profile);

    // Show what was just opened, but let the first of several files stay in front.
    const auto first = std::ranges::find(m_workspace.runs(), profile, &RunView::profile);
    if (first != m_workspace.runs().end() && std::exchange(m_showsNextFile, false)
        && m_selection.run()->profile != profile)
        m_selection.setRun(first->id);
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
    connect(dialog, &QDialog::accepted, this,
            [this, dialog, profile] { readAgain(*profile, dialog->settings()); });
    dialog->open();
}

void MainWindow::readAgain(const Profile &profile, const QMap<QString, QString> &settings)
{
    open({profile.path},
         {.format = profile.format, .settings = settings, .openedWith = profile.companionPaths});
}

// In a model with a dynamic batch, the batch decides the shapes.
void MainWindow::applyBatch(const QList<RunId> &runs, Condition condition, const QString &value)
{
    for (const RunView &run : m_workspace.runs()) {
        QMap<QString, QString> settings;
        for (const Setting &setting : run.profile->settings)
            settings.insert(setting.key, setting.value);
        if (condition == Condition::Batch && runs.contains(run.id)
            && settings.value("batch", value) != value) {
            settings["batch"] = value;
            readAgain(*run.profile, settings);
        }
    }
}

void MainWindow::showProblems()
{
    const QList<Diagnostic> problems =
        ParserRegistry::installed().problems() + m_workspace.problems();
    m_problems->setProblems(problems);
    m_status->showProblems(m_problems->caption().headline,
                           std::ranges::any_of(problems, [](const Diagnostic &problem) {
                               return problem.severity != Diagnostic::Severity::Warning;
                           }));
    if (problems.isEmpty())
        m_problemsDock->hide();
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
    openData(event->mimeData());
}

} // namespace Layerscope
