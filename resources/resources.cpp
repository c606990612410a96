#include "resources.h"

#include <QDir>

// Resources in a static library are not registered by themselves, and not from a namespace.
static void registerResources()
{
    Q_INIT_RESOURCE(resources);
}

namespace Layerscope {

QStringList samplePaths()
{
    registerResources();
    QStringList paths;
    for (const QFileInfo &file : QDir(":/samples").entryInfoList(QDir::Files, QDir::Name))
        paths += file.filePath();
    return paths;
}

} // namespace Layerscope
