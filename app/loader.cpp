#include "loader.h"

#include <QtConcurrentRun>

namespace Layerscope {
namespace {

void loadInto(QPromise<LoadResult> &promise, const QString &path, LoadOptions options)
{
    promise.setProgressRange(0, 100);
    options.progress = [&promise](double fraction) {
        promise.setProgressValue(int(100 * fraction));
        return !promise.isCanceled();
    };
    promise.addResult(load(path, options));
}

} // namespace

Loader::Loader(QObject *parent)
    : QObject(parent)
{
    m_pool.setMaxThreadCount(2); // A large file uses more threads of its own.
    ParserRegistry::installed(); // So that the plugins belong to this thread.
}

Loader::~Loader()
{
    blockSignals(true);
    cancel();
}

void Loader::start(const QStringList &paths, LoadOptions options)
{
    options.openedWith += paths;
    const bool wasBusy = isBusy();
    for (const QString &path : paths)
        m_jobs.push_back({path, QtConcurrent::run(&m_pool, loadInto, path, options)});
    if (!wasBusy)
        watchFirstJob();
}

void Loader::cancel()
{
    for (Job &job : m_jobs)
        job.future.cancel();
    m_jobs.clear();
    watchFirstJob();
}

void Loader::watchFirstJob()
{
    if (m_watcher) {
        m_watcher->disconnect(this);
        std::exchange(m_watcher, nullptr)->deleteLater();
    }
    if (m_jobs.empty()) {
        emit finished();
        return;
    }
    const QString path = m_jobs.front().path;
    m_watcher = new QFutureWatcher<LoadResult>(this);
    connect(m_watcher, &QFutureWatcherBase::finished, this, &Loader::deliver);
    connect(m_watcher, &QFutureWatcherBase::progressValueChanged, this,
            [this, path](int percent) { emit progressed(path, percent); });
    m_watcher->setFuture(m_jobs.front().future);
    emit progressed(path, 0);
}

void Loader::deliver()
{
    const LoadResult result = m_jobs.front().future.result();
    emit loaded(result);
    if (!m_jobs.empty())
        m_jobs.pop_front();
    watchFirstJob();
}

} // namespace Layerscope
