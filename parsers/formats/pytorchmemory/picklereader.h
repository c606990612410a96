#pragma once

#include "input.h"
#include "pickledata.h"

namespace Layerscope::Pickle {

// Whether the bytes begin as a pickle of protocol 2 to 5 does.
bool isPickle(QByteArrayView head);

struct Contents
{
    Data data;
    Value root;
    qint64 bytes = 0; // That were read.
    // Why reading stopped early. The containers that were open then are marked as cut off.
    std::optional<ParseError> fault;
};

// It knows only the opcodes that build plain data, and so can run nothing.
Contents read(Input &input);

} // namespace Layerscope::Pickle
