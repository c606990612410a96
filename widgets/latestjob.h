#pragma once

#include "runview.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace Layerscope {

// Works something out about a run, and shows it unless a later job has been started meanwhile.
// Only a very large run is worth a thread; `show` then gets an empty result while it waits.
class LatestJob
{
public:
    template<typename Work, typename Show>
    void start(const RunView &run, const Work &work, const Show &show)
    {
        constexpr size_t manyLayers = 50'000;
        drop();
        if (run.layers().size() < manyLayers) {
            show(work());
            return;
        }
        show({});
        auto watcher = std::make_unique<QFutureWatcher<std::invoke_result_t<Work>>>();
        QObject::connect(watcher.get(), &QFutureWatcherBase::finished, watcher.get(),
                         [show, job = watcher.get()] { show(job->result()); });
        watcher->setFuture(QtConcurrent::run(work));
        m_watcher = std::move(watcher);
    }

    void drop() { m_watcher.reset(); }

private:
    std::unique_ptr<QObject> m_watcher;
};

} // namespace Layerscope
