#pragma once

#include <QString>

namespace Layerscope {

// Frames are spelled as PyTorch's profiler does: "nets/vit.py(12): forward".

// Whether a frame is of Python itself, or of PyTorch and the code that it generates.
bool isFrameworkFrame(const QString &name);
// Whether it is of those or of any other installed package, where users change nothing.
bool isLibraryFrame(const QString &name);
// Gives "forward (vit.py:12)". Other names stay as they are.
QString describeFrame(const QString &name);
// The same frame after an edit has moved it to another line.
QString withoutLineNumber(QString name);

} // namespace Layerscope
