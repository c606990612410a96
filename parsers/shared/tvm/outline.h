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
// text is not plain ASCII. It needs 64 readable bytes after it.
std::span<const Mark> outlineOf(QByteArrayView text, std::vector<Mark> &marks);

// A text's punctuation, counted without regard to its order. The counts wrap around.
struct Tally
{
    quint8 closedBrackets = 0; // Less those that it opens.
    quint8 objects = 0;
    bool isPlain = false; // ASCII without escapes, and with its quotes in pairs.

    bool operator==(const Tally &) const = default;
};

// Several times as fast as an outline, and needs the same readable bytes.
Tally tallyOf(QByteArrayView text);

} // namespace Layerscope::Tvm
