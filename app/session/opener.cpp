#include "opener.h"

#include "assignment.h"
#include "folder.h"
#include "resources.h"
#include "savefile.h"
#include "usageerror.h"

#include <QFileInfo>
#include <QtConcurrentRun>

namespace Layerscope {

bool takesModel(const RunView &run)
{
    return !run.isCatalog() && run.hasTimes() && run.profile->path != u"-";
}

Opener::Opener(Workspace *workspace, Selection *selection, Loader *loader, QObject *parent)
    : QObject(parent)
    , m_workspace(workspace)
    , m_selection(selection)
    , m_loader(loader)
{
    connect(loader, &Loader::loaded, this, &Opener::adopt);
    // Queued, so that a workspace that was opened is restored first, and then counts as changed.
    connect(loader, &Loader::finished, this, &Opener::applyPendingAssignments,
            Qt::QueuedConnection);
    connect(workspace, &Workspace::batchCorrected, this, &Opener::applyBatch);
}

void Opener::open(const QStringList &paths, const QString &format, const QString &modelPath)
{
    if (paths == samplePaths())
        m_samplesMakeWay = false;
    QList<Source> sources;
    for (const QString &path : paths) {
        if (QFileInfo(path).isDir()) {
            m_folders[path] = {format, modelPath};
            openFolder(path);
            continue;
        }
        Source &source =
            sources.emplace_back(Source{.path = path, .format = format, .modelPath = modelPath});
        // A file that is open already keeps its settings and model, and gets its closed runs back.
        m_workspace->forgetClosing(path);
        for (const ProfilePtr &profile : m_workspace->profiles()) {
            if (!isSameFile(profile->path, path))
                continue;
            source.settings = profile->source().settings;
            if (modelPath.isEmpty())
                source.modelPath = profile->modelPath;
        }
    }
    open(sources);
}

void Opener::open(QList<Source> sources)
{
    for (Source &source : sources)
        source.settings.insert(parserSettings(m_assignments, source.path));
    m_showsNextFile = true;
    m_loader->start(sources);
}

void Opener::attach(const Profile &profile, const QString &modelPath)
{
    Source source = profile.source();
    source.modelPath = modelPath;
    m_tryingModel += source.path;
    open({source});
}

void Opener::openText(const QString &text)
{
    QString name;
    do {
        name = tr("Pasted text %1").arg(++m_pastes);
    } while (m_workspace->inputPaths().contains(name));
    open({Source{.path = name, .pastedText = text.toUtf8()}});
}

void Opener::showSamplesUntilFirstFile()
{
    open(samplePaths());
    m_samplesMakeWay = true;
}

void Opener::closeAll()
{
    qDeleteAll(std::exchange(m_listings, {}));
    m_folders.clear();
    m_tryingModel.clear();
    m_samplesMakeWay = false;
    m_loader->cancel();
    m_workspace->closeAll();
}

void Opener::openNewFilesInFolders()
{
    const QStringList inputs = m_workspace->inputPaths();
    for (const auto &[path, folder] : m_folders.asKeyValueRange()) {
        const bool isClosed = !folder.listed.isEmpty()
                              && std::ranges::none_of(folder.listed, [&](const QString &file) {
                                     return inputs.contains(file);
                                 });
        if (!isClosed)
            openFolder(path);
    }
}

void Opener::openFolder(const QString &path)
{
    auto *listing = new QFutureWatcher<FolderContents>(this);
    m_listings += listing;
    connect(listing, &QFutureWatcherBase::finished, this, [=, this] {
        m_listings.removeOne(listing);
        listing->deleteLater();
        auto [paths, report] = listing->result();
        if (report)
            m_workspace->add(report);
        else
            m_workspace->forget(path);
        if (report && !report->isComplete())
            emit troubled({Outcome::Failed, report});

        Folder &folder = m_folders[path];
        const QStringList before = std::exchange(folder.listed, paths);
        paths.removeIf([&](const QString &file) { return before.contains(file); });
        open(paths, folder.format, folder.modelPath);
        // Files that were added later leave the current run as it is.
        m_showsNextFile = before.isEmpty();
    });
    listing->setFuture(QtConcurrent::run(profilesIn, path));
}

void Opener::applyPendingAssignments()
{
    if (m_loader->isBusy() || !m_listings.isEmpty() || m_assignments.isEmpty())
        return;
    const QStringList assignments = std::exchange(m_assignments, {});
    try {
        if (!m_workspace->runs().isEmpty())
            applyAssignments(assignments, *m_workspace);
    } catch (const UsageError &error) {
        emit assignmentRefused(error.message);
    }
}

void Opener::adopt(const QList<LoadResult> &results, Loader::Progress progress)
{
    const bool isQuiet = progress == Loader::Progress::Hidden;
    QList<ProfilePtr> profiles;
    for (const LoadResult &result : results) {
        const QString &refusal = result.profile->modelRefusal;
        if (!isQuiet && m_tryingModel.removeOne(result.profile->path) && !refusal.isEmpty())
            emit modelRefused(refusal + '.');
        else if (!isQuiet || m_workspace->isOpen(result.profile->path)) // It may be closed by now.
            profiles += result.profile;
    }
    const auto isUsersOwn = [](const ProfilePtr &profile) {
        return !profile->runs.empty() && !samplePaths().contains(profile->path);
    };
    if (!isQuiet && std::ranges::any_of(profiles, isUsersOwn)
        && std::exchange(m_samplesMakeWay, false)) {
        QList<RunId> samples;
        for (const RunView &run : m_workspace->runs())
            samples += run.id;
        m_workspace->close(samples);
        profiles.removeIf(
            [](const ProfilePtr &profile) { return samplePaths().contains(profile->path); });
    }
    if (profiles.isEmpty())
        return;
    m_workspace->add(profiles);
    for (const LoadResult &result : results) {
        if (!isQuiet
            && (result.outcome != Outcome::Complete || !result.profile->modelRefusal.isEmpty()))
            emit troubled(result);
        else if (result.outcome == Outcome::Failed && profiles.contains(result.profile))
            emit wentStale();
    }

    // Show what was just opened, but let the first of several files stay in front.
    const RunViews &runs = m_workspace->runs();
    for (const ProfilePtr &profile : isQuiet ? QList<ProfilePtr>() : profiles) {
        const auto first = std::ranges::find(runs, profile, &RunView::profile);
        if (first != runs.end() && std::exchange(m_showsNextFile, false)) {
            m_selection->setRun(m_selection->run()->profile == profile ? m_selection->run()->id
                                                                       : first->id);
            emit newFileSelected();
        }
    }
}

// In a model with a dynamic batch, the batch decides the shapes.
void Opener::applyBatch(RunId id, const QString &value)
{
    const Profile &profile = *findRun(m_workspace->runs(), id)->profile;
    const auto batch = std::ranges::find(profile.settings, QString("batch"), &Setting::key);
    if (batch != profile.settings.end() && batch->value != value) {
        Source source = profile.source();
        source.settings["batch"] = value;
        open({source});
    }
}

} // namespace Layerscope
