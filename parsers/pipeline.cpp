#include "pipeline.h"

#include <QThread>

namespace Layerscope {

WorkerPool::~WorkerPool()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_isClosing = true;
    }
    m_changed.notify_all();
    for (std::thread &thread : m_threads)
        thread.join();
}

size_t WorkerPool::mostThreads()
{
    // Beyond this many, the one thread that reads and merges cannot keep up.
    constexpr int mostUseful = 8;
    static const int wanted = qEnvironmentVariableIntValue("LAYERSCOPE_THREADS");
    static const int cores = QThread::idealThreadCount();
    return wanted > 0 ? wanted : std::min(cores, mostUseful);
}

void WorkerPool::start(std::function<void()> task)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_tasks.push_back(std::move(task));
    }
    m_changed.notify_one();
    if (m_threads.size() < mostThreads())
        m_threads.emplace_back(&WorkerPool::work, this);
}

void WorkerPool::work()
{
    while (true) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_isClosing || !m_tasks.empty(); });
        if (m_isClosing)
            return;
        const std::function<void()> task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task();
    }
}

} // namespace Layerscope
