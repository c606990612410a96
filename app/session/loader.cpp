#include "loader.h"

#include <QTimer>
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
}

Loader::~Loader()
{
    blockSignals(true);
    cancel();
}

void Loader::start(const QList<Source> &sources, Progress progress)
{
    QStringList paths;
    for (const Source &source : sources)
        paths += source.path;
    const bool wasBusy = isBusy();
    for (const Source &source : sources) {
        emit started(source);
        LoadOptions options = optionsOf(source);
        options.openedWith += paths;
        options.keepsEvents = isWorthKeepingEvents(source, sources.size());
        m_jobs.push_back(
            {source.path, progress, QtConcurrent::run(&m_pool, loadInto, source.path, options)});
    }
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
    constexpr size_t manyJobs = 16;
    constexpr std::chrono::milliseconds gathering(400);
    connect(m_watcher, &QFutureWatcherBase::finished, this, [=, this, watcher = m_watcher] {
        if (m_jobs.size() < manyJobs)
            deliver();
        else
            QTimer::singleShot(gathering, this, [=, this] {
                if (m_watcher == watcher && !m_jobs.empty() && m_jobs.front().future.isFinished())
                    deliver();
            });
    });
    if (m_jobs.front().progress == Progress::Shown) {
        connect(m_watcher, &QFutureWatcherBase::progressValueChanged, this,
                [this, path](int percent) { emit progressed(path, percent); });
        emit progressed(path, 0);
    }
    m_watcher->setFuture(m_jobs.front().future);
}

void Loader::deliver()
{
    const Progress progress = m_jobs.front().progress;
    QList<LoadResult> results;
    for (auto job = m_jobs.begin();
         job != m_jobs.end() && job->progress == progress && job->future.isFinished(); ++job)
        results += job->future.result();
    const QObject *watcher = m_watcher;
    emit loaded(results, progress);
    if (m_watcher != watcher)
        return; // A receiver has cancelled the rest.
    m_jobs.erase(m_jobs.begin(), m_jobs.begin() + results.size());
    watchFirstJob();
}

} // namespace Layerscope
