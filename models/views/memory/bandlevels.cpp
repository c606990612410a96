#include "bandlevels.h"

#include <numeric>
#include <ranges>

namespace Layerscope::Memory {

BandLevels::BandLevels(std::shared_ptr<const Use> use, int count, int older,
                       const std::function<int(const Allocation &)> &bandOf)
    : m_use(std::move(use))
    , m_count(count)
    , m_older(older)
{
    std::vector<double> bytes(count);
    m_bands.reserve(m_use->allocations.size());
    for (const Allocation &block : m_use->allocations)
        bytes[m_bands.emplace_back(bandOf(block))] += block.begin == 0 ? double(block.bytes) : 0;
    for (Tick tick = 0; tick <= m_use->lastTick(); ++tick) {
        apply(tick, bytes.data());
        const std::pair level(m_use->levels[tick].allocatedBytes, tick);
        if (tick % stride == 0) {
            m_checkpoints.insert(m_checkpoints.end(), bytes.begin(), bytes.end());
            m_highest.push_back(level);
        } else if (level.first > m_highest.back().first) {
            m_highest.back() = level;
        }
    }
}

void BandLevels::apply(Tick tick, double *bytes) const
{
    const quint32 index = m_use->levels[tick].allocation;
    if (index == Use::Level::noAllocation || !m_use->hasLifetimes)
        return;
    const Allocation &block = m_use->allocations[index];
    bytes[m_bands[index]] += double(block.begin == tick ? block.bytes : -block.bytes);
}

ChartBands::Tops BandLevels::topsAt(Tick tick) const
{
    const auto checkpoint = m_checkpoints.begin() + qsizetype(tick / stride) * m_count;
    ChartBands::Tops tops(checkpoint, checkpoint + m_count);
    for (Tick later = tick / stride * stride + 1; later <= tick; ++later)
        apply(later, tops.data());
    const Use::Level &level = m_use->levels[tick];
    tops[m_older] += std::max(level.allocatedBytes - std::reduce(tops.begin(), tops.end()), 0.0);
    std::partial_sum(tops.begin(), tops.end(), tops.begin());
    tops.append(std::max(level.reservedBytes, tops.back()));
    return tops;
}

Tick BandLevels::highestIn(Tick first, Tick last) const
{
    std::pair highest(m_use->levels[first].allocatedBytes, first);
    for (Tick tick = first; tick <= last;) {
        const bool spansStride = tick % stride == 0 && last - tick >= stride;
        const std::pair level = spansStride ? m_highest[tick / stride]
                                            : std::pair(m_use->levels[tick].allocatedBytes, tick);
        highest = level.first > highest.first ? level : highest;
        tick += spansStride ? stride : 1;
    }
    return highest.second;
}

Tick BandLevels::lastTickUpTo(double x) const
{
    const auto ticks = std::views::iota(Tick(1), m_use->lastTick() + 1);
    return Tick(std::ranges::upper_bound(ticks, x, {}, [this](Tick tick) { return xOf(tick); })
                - ticks.begin());
}

std::vector<ChartBands::Slice> BandLevels::slices(double from, double to, int columns) const
{
    std::vector<ChartBands::Slice> slices;
    const double width = (to - from) / columns;
    Tick first = from > 0 ? lastTickUpTo(from) : 0;
    for (int column = 0; column < columns; ++column) {
        const double start = std::max(from + column * width, 0.0);
        const double end = std::min(from + (column + 1) * width, endX());
        if (end <= start)
            continue;
        const Tick last = lastTickUpTo(end);
        const Tick highest = highestIn(std::exchange(first, last), last);
        if (!slices.empty() && slices.back().number == highest)
            slices.back().end = end;
        else
            slices.push_back({start, end, highest, topsAt(highest)});
    }
    return slices;
}

} // namespace Layerscope::Memory
