#pragma once

#include "database.h"
#include "rangenames.h"

#include <deque>
#include <map>

namespace Layerscope::Nsys {

// A global id holds the machine, the process and the thread, in fields of this size.
constexpr int idFieldBits = 24;

struct NvtxRanges
{
    struct Range
    {
        TimeSpan span;
        quint32 name = 0;
        quint32 sequence = 0;
    };

    std::vector<RangeName> names;
    std::map<qint64, std::deque<Range>> byThread;
};

NvtxRanges readRanges(Database &database);

} // namespace Layerscope::Nsys
