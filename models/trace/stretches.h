#pragma once

#include "timespan.h"

#include <array>
#include <limits>
#include <span>
#include <vector>

namespace Layerscope {

// Gives each instant to the first in rank of the things that are going on then. So lengths are
// unions, and nothing that overlaps counts twice.
class Stretches
{
public:
    static constexpr int ranks = 5;
    struct Stretch
    {
        TimeSpan span;
        int rank = 0;
    };

    // In the order of their starts, and then close().
    void add(TimeSpan span, int rank);
    void close() { advanceTo(std::numeric_limits<qint64>::max()); }

    // Those that overlap the window. They are not cut to it. It starts from the last call's result,
    // so it serves only one thread.
    std::span<const Stretch> around(TimeSpan window) const;

private:
    static constexpr qint64 never = std::numeric_limits<qint64>::min();

    void advanceTo(qint64 timeNs);

    std::vector<Stretch> m_stretches;
    std::array<qint64, ranks> m_untilNs{never, never, never, never, never};
    qint64 m_nowNs = never;
    mutable size_t m_lastFirst = 0;
};

} // namespace Layerscope
