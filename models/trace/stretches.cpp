#include "stretches.h"

namespace Layerscope {

void Stretches::add(TimeSpan span, int rank)
{
    advanceTo(span.startNs);
    m_untilNs[rank] = std::max(m_untilNs[rank], span.endNs);
}

void Stretches::advanceTo(qint64 timeNs)
{
    for (int rank = 0; rank < ranks; ++rank) {
        const qint64 untilNs = std::min(m_untilNs[rank], timeNs);
        if (untilNs <= m_nowNs)
            continue;
        if (!m_stretches.empty() && m_stretches.back().rank == rank
            && m_stretches.back().span.endNs == m_nowNs)
            m_stretches.back().span.endNs = untilNs;
        else
            m_stretches.push_back({{m_nowNs, untilNs}, rank});
        m_nowNs = untilNs;
    }
    m_nowNs = timeNs;
}

std::span<const Stretches::Stretch> Stretches::around(TimeSpan window) const
{
    constexpr size_t nearby = 16;
    const auto isBefore = [=](const Stretch &one) { return one.span.endNs <= window.startNs; };
    const auto last = m_stretches.begin() + std::ptrdiff_t(m_lastFirst);
    const bool isNearby = m_lastFirst + nearby < m_stretches.size() && !isBefore(last[nearby])
                          && (m_lastFirst == 0 || isBefore(last[-1]));
    const auto first = isNearby ? std::find_if_not(last, m_stretches.end(), isBefore)
                                : std::ranges::partition_point(m_stretches, isBefore);
    m_lastFirst = first - m_stretches.begin();
    // Callers go through them anyway, and mostly there are few.
    return {first, std::find_if(first, m_stretches.end(), [=](const Stretch &one) {
                return one.span.startNs >= window.endNs;
            })};
}

} // namespace Layerscope
