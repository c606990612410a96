#include "reloader.h"

#include <QFileInfo>

namespace Layerscope {

Reloader::Reloader(const Workspace *workspace, Loader *loader, QObject *parent)
    : QObject(parent)
    , m_workspace(workspace)
    , m_loader(loader)
{
    m_timer.setInterval(1000);
    connect(&m_timer, &QTimer::timeout, this, &Reloader::reloadChanged);
    // Taken before reading, so that a change during it counts.
    connect(loader, &Loader::started, this, [this](const Source &source) {
        for (const QString &path : source.paths())
            m_stamps[path] = stampOf(path);
        const QFileInfo file(source.path);
        if (!source.pastedText && source.path != u"-" && (file.isFile() || !file.exists()))
            m_rereadable += source.path;
    });
    // A large file that never stops growing must not keep the processor busy.
    connect(loader, &Loader::finished, this, [this] {
        constexpr int restPerWork = 4;
        if (m_sinceReload.isValid())
            m_pause.setRemainingTime(restPerWork * m_sinceReload.elapsed());
        m_sinceReload.invalidate();
    });
}

void Reloader::reloadAll()
{
    QList<Source> sources =
        rereadableSources(m_workspace->profiles()) + m_workspace->awaitedSources();
    for (const Source &failed : rereadableSources(m_workspace->failedProfiles())) {
        if (std::ranges::find(sources, failed.path, &Source::path) == sources.end())
            sources += failed;
    }
    m_loader->start(sources);
}

void Reloader::setWatching(bool isWatching)
{
    if (isWatching)
        m_timer.start();
    else
        m_timer.stop();
}

Reloader::Stamp Reloader::stampOf(const QString &path)
{
    const QFileInfo file(path);
    return {file.size(), file.lastModified()};
}

QList<Source> Reloader::rereadableSources(const QList<ProfilePtr> &profiles) const
{
    QList<Source> sources;
    for (const ProfilePtr &profile : profiles) {
        if (m_rereadable.contains(profile->path))
            sources += profile->source();
    }
    return sources;
}

bool Reloader::hasChanged(const Source &source)
{
    bool isChanged = false;
    for (const QString &path : source.paths()) {
        // A companion is known only once its profile has been read.
        if (!m_stamps.contains(path))
            m_stamps[path] = stampOf(path);
        isChanged = isChanged || m_stamps[path] != stampOf(path);
    }
    return isChanged;
}

void Reloader::reloadChanged()
{
    if (m_loader->isBusy() || !m_pause.hasExpired())
        return;
    QList<Source> sources = rereadableSources(m_workspace->profiles());
    sources.removeIf([this](const Source &source) { return !hasChanged(source); });
    if (sources.isEmpty())
        return;
    m_sinceReload.start();
    m_loader->start(sources, Loader::Progress::Hidden);
}

} // namespace Layerscope
