#pragma once

#include <QMutex> // For QtTsan.
#include <QThreadPool>

#include <atomic>
#include <deque>
#include <future>
#include <optional>

namespace Layerscope {

// The number of cores, unless LAYERSCOPE_THREADS says otherwise.
inline int parsingThreads()
{
    // Beyond this many, the one thread that reads and merges cannot keep up.
    constexpr int mostUseful = 8;
    static const int wanted = qEnvironmentVariableIntValue("LAYERSCOPE_THREADS");
    static const int cores = QThread::idealThreadCount();
    return wanted > 0 ? wanted : std::min(cores, mostUseful);
}

// Work that is done once, by the first thread that gets to it.
template<typename Result>
class SharedTask
{
public:
    explicit SharedTask(std::packaged_task<Result()> task)
        : m_task(std::move(task))
        , m_result(m_task.get_future())
    {}

    void tryRun()
    {
        if (!m_isTaken.test_and_set())
            m_task();
    }
    bool isDone() const
    {
        return m_result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    Result awaitResult() { return m_result.get(); }

private:
    std::packaged_task<Result()> m_task;
    std::future<Result> m_result;
    std::atomic_flag m_isTaken;
};

// QThreadPool hands its tasks over safely, but the thread sanitizer cannot see into Qt, so it
// is told. In any other build the two calls are empty.
template<typename Result>
class PoolTask : public QRunnable
{
public:
    explicit PoolTask(std::shared_ptr<SharedTask<Result>> task)
        : m_task(std::move(task))
    {
        QtTsan::futexRelease(this);
    }

    void run() override
    {
        QtTsan::futexAcquire(this);
        m_task->tryRun();
    }

private:
    std::shared_ptr<SharedTask<Result>> m_task;
};

// Runs `work` on several threads over the items that `produce` gives, and hands the results to
// `consume` in their order, so that the outcome does not depend on the number of threads.
// `produce` and `consume` run on the calling thread, and only a few items exist at a time.
template<typename Produce, typename Work, typename Consume>
void processInOrder(Produce produce, Work work, Consume consume)
{
    using Item = std::invoke_result_t<Produce>::value_type;
    using Result = std::invoke_result_t<Work, Item>;

    std::deque<std::shared_ptr<SharedTask<Result>>> pending;
    const auto consumeDownTo = [&](size_t left) {
        for (; pending.size() > left; pending.pop_front()) {
            // Rather than wait, this thread takes the newest items, which are still in its cache.
            for (auto task = pending.rbegin(); task != pending.rend() && !pending.front()->isDone();
                 ++task)
                (*task)->tryRun();
            consume(pending.front()->awaitResult());
        }
    };

    const size_t mostPending = 4 * size_t(parsingThreads());
    QThreadPool pool; // Its destructor waits, so no task outlives `work`.
    pool.setMaxThreadCount(parsingThreads() - 1);
    std::exception_ptr failure;
    while (true) {
        std::optional<Item> item;
        try {
            item = produce();
        } catch (...) {
            failure = std::current_exception(); // What was read before it still counts.
        }
        if (!item)
            break;
        std::packaged_task<Result()> task(
            [&work, item = std::move(*item)]() mutable { return work(std::move(item)); });
        pending.push_back(std::make_shared<SharedTask<Result>>(std::move(task)));
        if (parsingThreads() > 1)
            pool.start(new PoolTask<Result>(pending.back()));
        consumeDownTo(mostPending);
    }
    consumeDownTo(0);
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace Layerscope
