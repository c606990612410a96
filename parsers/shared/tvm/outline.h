#pragma once

#include <QByteArrayView>

#include <span>
#include <vector>

namespace Layerscope::Tvm {

// A bracket or comma of a JSON text. A bracket has the depth of what it encloses.
struct Mark
{
    const char *at;
    int depth;
};

// The marks of the two outer levels, found 64 bytes at a time without parsing what lies deeper.
// They are put into `marks`. None if brackets or quotes do not balance, or if the
// text is not plain ASCII. It needs 64 readable bytes after it. `depth` is that of its start.
std::span<const Mark> outlineOf(QByteArrayView text, int depth, std::vector<Mark> &marks);

} // namespace Layerscope::Tvm
