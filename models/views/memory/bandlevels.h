#pragma once

#include "chartspec.h"
#include "memoryuse.h"

namespace Layerscope::Memory {

// A device's levels, split into a few bands. It keeps them at every 64th tick, so that any part
// of millions of allocations can be drawn in the time of one frame.
class BandLevels
{
public:
    // `older` is the band for what a trace has only in its totals. One more band than `count` lies
    // on top, for what is reserved but free.
    BandLevels(std::shared_ptr<const Use> use, int count, int older,
               const std::function<int(const Allocation &)> &bandOf);

    // Seconds, or else the tick itself.
    double xOf(Tick tick) const { return m_use->secondsAt(tick).value_or(tick); }
    // A little after the last tick, so that its level can be seen.
    double endX() const { return xOf(m_use->lastTick()) > 0 ? 1.01 * xOf(m_use->lastTick()) : 1; }
    ChartBands::Tops topsAt(Tick tick) const;
    // Each column shows the highest level that it spans, so no spike is lost.
    std::vector<ChartBands::Slice> slices(double from, double to, int columns) const;

private:
    static constexpr Tick stride = 64;

    void apply(Tick tick, double *bytes) const;
    Tick highestIn(Tick first, Tick last) const;
    Tick lastTickUpTo(double x) const;

    std::shared_ptr<const Use> m_use;
    int m_count;
    int m_older;
    std::vector<quint8> m_bands; // By allocation.
    std::vector<double> m_checkpoints; // `m_count` for each stride.
    std::vector<std::pair<double, Tick>> m_highest; // Of each stride.
};

} // namespace Layerscope::Memory
