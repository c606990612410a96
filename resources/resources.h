#pragma once

#include <QStringList>

namespace Layerscope {

// The profiles that are built into the program.
QStringList samplePaths();
QString builtInPeaksPath();
QString iconPath();

} // namespace Layerscope
