#include "workspacedocument.h"

#include "preferences.h"
#include "saveas.h"
#include "tablewriter.h"
#include "viewstack.h"
#include "workspacefile.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

namespace Layerscope {
namespace {

// Whether it has more than opening its files again would give.
bool holdsWork(const SavedWorkspace &workspace)
{
    const auto isChanged = [](const SavedRun &run) { return run.isEdited(); };
    const auto hasCosts = [](const SavedDevice &device) { return device.costs != DeviceCosts(); };
    return workspace.baseline != RunId::None || std::ranges::any_of(workspace.devices, hasCosts)
           || std::ranges::any_of(workspace.files, [&](const SavedFile &file) {
                  return file.source.pastedText || !file.source.settings.isEmpty()
                         || std::ranges::any_of(file.runs, isChanged);
              });
}

QByteArray contentOf(const QString &path)
{
    QFile file(path);
    return !path.isEmpty() && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

WorkspaceDocument::WorkspaceDocument(Workspace *workspace, Selection *selection, Loader *loader,
                                     Opener *opener, ViewStack *views, QWidget *window)
    : QObject(window)
    , m_workspace(workspace)
    , m_selection(selection)
    , m_opener(opener)
    , m_views(views)
    , m_window(window)
{
    m_titleTimer.setSingleShot(true);
    const auto start = qOverload<>(&QTimer::start);
    connect(&m_titleTimer, &QTimer::timeout, this, &WorkspaceDocument::updateTitle);
    connect(workspace, &Workspace::changed, &m_titleTimer, start);
    connect(views, &ViewStack::stateChanged, &m_titleTimer, start);
    connect(loader, &Loader::finished, this, &WorkspaceDocument::showSavedView);
    updateTitle();
}

bool WorkspaceDocument::open(const QString &path)
{
    // Once to see that it opens, and again since it may be the very file that is saved meanwhile.
    WorkspaceFile file = WorkspaceFile::read(path, m_workspace->firstUnusedId());
    if (file.error.isEmpty() && !mayDiscard())
        return false;
    file = WorkspaceFile::read(path, m_workspace->firstUnusedId());
    if (!file.error.isEmpty()) {
        showWarning(m_window, tr("Not Opened"), file.error);
        return false;
    }
    m_viewToShow.reset();
    m_opener->closeAll();
    m_workspace->await(file.workspace);
    m_viewToShow = file.workspace.view;
    setFile(path);
    m_opener->open(m_workspace->awaitedSources());
    return true;
}

bool WorkspaceDocument::save()
{
    if (m_path.isEmpty())
        return saveAs();
    const QByteArray onDisk = contentOf(m_path);
    if (onDisk.isEmpty() || onDisk == m_contentOnDisk)
        return saveTo(m_path);

    QMessageBox box(
        QMessageBox::Warning, tr("Changed Elsewhere"),
        tr("%1 has been changed by another window or program since this window read it. "
           "Replacing it loses those changes.")
            .arg(QFileInfo(m_path).fileName()),
        QMessageBox::Cancel, m_window);
    box.setTextFormat(Qt::PlainText);
    QPushButton *copy = box.addButton(tr("Save &As…"), QMessageBox::AcceptRole);
    const QPushButton *replace = box.addButton(tr("&Replace"), QMessageBox::DestructiveRole);
    box.setDefaultButton(copy);
    box.exec();
    return box.clickedButton() == copy ? saveAs()
                                       : box.clickedButton() == replace && saveTo(m_path);
}

bool WorkspaceDocument::saveAs()
{
    const QString name = m_path.isEmpty() ? tr("workspace") : QFileInfo(m_path).completeBaseName();
    const auto target =
        askWhereToSave(m_window, name, {{tr("Layerscope workspace"), WorkspaceFile::suffix}});
    return target && saveTo(target->path);
}

bool WorkspaceDocument::close()
{
    if (!mayDiscard())
        return false;
    m_viewToShow.reset();
    m_opener->closeAll();
    m_awaitedSelection.reset();
    m_views->restoreState({});
    setFile({});
    return true;
}

bool WorkspaceDocument::mayDiscard()
{
    if (!hasUnsavedChanges())
        return true;
    const QString text = m_path.isEmpty()
                             ? tr("Save a workspace? It keeps the open files with your "
                                  "corrections, names, prices, settings, baseline and pasted text.")
                             : tr("Save the changes to %1?").arg(QFileInfo(m_path).fileName());
    QMessageBox box(QMessageBox::Question, tr("Unsaved Changes"), text,
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

SavedWorkspace WorkspaceDocument::current() const
{
    SavedWorkspace workspace = m_workspace->saved();
    workspace.view = m_viewToShow ? *m_viewToShow : m_views->state();
    if (m_awaitedSelection && !m_workspace->awaitedSources().isEmpty())
        workspace.view.selection = *m_awaitedSelection;
    return workspace;
}

// Looking around is no change, though it is saved; nor is what a file says of itself.
QByteArray WorkspaceDocument::fingerprint() const
{
    SavedWorkspace workspace = current();
    workspace.view = {.views = workspace.view.views};
    for (QVariantMap &view : workspace.view.views)
        view.remove("zoom");
    for (SavedFile &file : workspace.files) {
        for (SavedRun &run : file.runs)
            run.asRead = {};
    }
    return WorkspaceFile::write(workspace, m_path);
}

bool WorkspaceDocument::hasUnsavedChanges() const
{
    if (m_path.isEmpty())
        return holdsWork(m_workspace->saved());
    return !m_viewToShow && fingerprint() != m_savedFingerprint;
}

bool WorkspaceDocument::saveTo(const QString &path)
{
    m_views->pinChosenRuns();
    if (!saveOrWarn(m_window, path, WorkspaceFile::write(current(), path),
                    m_workspace->inputPaths()))
        return false;
    setFile(path);
    return true;
}

void WorkspaceDocument::setFile(const QString &path)
{
    m_path = path;
    m_contentOnDisk = contentOf(path);
    m_savedFingerprint = fingerprint();
    if (!path.isEmpty())
        Preferences().addRecentPaths({path});
    updateTitle();
}

void WorkspaceDocument::showSavedView()
{
    if (const auto view = std::exchange(m_viewToShow, std::nullopt)) {
        m_views->restoreState(*view);
        m_savedFingerprint = fingerprint();
        m_awaitedSelection = view->selection;
    }
    if (m_awaitedSelection && findRun(m_workspace->runs(), m_awaitedSelection->run))
        m_selection->select(
            std::exchange(m_awaitedSelection, std::nullopt)->findIn(m_workspace->runs()));
}

void WorkspaceDocument::updateTitle()
{
    const QString name = printable(QFileInfo(m_path).completeBaseName());
    m_window->setWindowTitle(m_path.isEmpty() ? "Layerscope[*]"
                                              : tr("%1[*] — Layerscope").arg(name));
    m_window->setWindowModified(hasUnsavedChanges());
}

} // namespace Layerscope
