#pragma once

#include "load.h"

#include <QFutureWatcher>
#include <QThreadPool>

#include <deque>

namespace Layerscope {

// Reads files in the background, and delivers them in the order in which they were asked for.
class Loader : public QObject
{
    Q_OBJECT

public:
    explicit Loader(QObject *parent = nullptr);
    ~Loader() override;

    // It is hidden for a file that the user did not ask for.
    enum class Progress { Shown, Hidden };
    void start(const QList<Source> &sources, Progress progress = Progress::Shown);
    // Returns at once. Nothing that was still being read is delivered.
    void cancel();
    bool isBusy() const { return !m_jobs.empty(); }

signals:
    void started(const Layerscope::Source &source);
    // All that were ready, so that many files do not each update the views.
    void loaded(const QList<Layerscope::LoadResult> &results,
                Layerscope::Loader::Progress progress);
    // `path` is the file that is next to be delivered.
    void progressed(const QString &path, int percent);
    void finished();

private:
    struct Job
    {
        QString path;
        Progress progress;
        QFuture<LoadResult> future;
    };

    void watchFirstJob();
    void deliver();

    QThreadPool m_pool;
    std::deque<Job> m_jobs;
    QFutureWatcher<LoadResult> *m_watcher = nullptr;
};

} // namespace Layerscope
