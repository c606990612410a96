#include "slices.h"

#include <QScopedValueRollback>
#include <QtConcurrentMap>

namespace Layerscope {

void forSlices(qsizetype count, const std::function<void(qsizetype begin, qsizetype end)> &work,
               qsizetype sliceSize)
{
    if (count <= sliceSize) {
        work(0, count);
        return;
    }
    QList<qsizetype> begins;
    for (qsizetype begin = 0; begin < count; begin += sliceSize)
        begins += begin;
    // If the pool's threads waited for slices of their own, none might be left to work on them.
    thread_local bool isInSlice = false;
    const auto workOn = [&](qsizetype begin) {
        const QScopedValueRollback inside(isInSlice, true);
        work(begin, std::min(begin + sliceSize, count));
    };
    // The global pool may be busy with loading files.
    static QThreadPool pool;
    if (isInSlice)
        std::ranges::for_each(begins, workOn);
    else
        QtConcurrent::blockingMap(&pool, begins, workOn);
}

} // namespace Layerscope
