#include "pipeline.h"

namespace Layerscope {

int workerCount()
{
    // Beyond this many, the one thread that reads and merges cannot keep up.
    constexpr int mostUseful = 8;
    const int wanted = qEnvironmentVariableIntValue("LAYERSCOPE_THREADS");
    return wanted > 0 ? wanted : std::min(QThread::idealThreadCount(), mostUseful);
}

} // namespace Layerscope
