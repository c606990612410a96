#include "resources.h"

// Resources in a static library are not registered by themselves, and not from a namespace.
static void registerResources()
{
    Q_INIT_RESOURCE(resources);
}

namespace Layerscope {

QStringList samplePaths()
{
    registerResources();
    return {":/samples/inception-a100.csv",       ":/samples/tophub-cuda.csv",
            ":/samples/smallnet-batch1.json.gz",  ":/samples/smallnet-batch4.json.gz",
            ":/samples/smallnet-batch16.json.gz", ":/samples/made-up-gpu.json.gz"};
}

QString builtInPeaksPath()
{
    registerResources();
    return ":/device-peaks.json";
}

QString iconPath()
{
    registerResources();
    return ":/org.layerscope.Layerscope.svg";
}

} // namespace Layerscope
