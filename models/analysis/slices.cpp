#include "slices.h"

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
    // The global pool may be busy with loading files.
    static QThreadPool pool;
    QtConcurrent::blockingMap(
        &pool, begins, [&](qsizetype begin) { work(begin, std::min(begin + sliceSize, count)); });
}

} // namespace Layerscope
