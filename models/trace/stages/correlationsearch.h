#pragma once

#include <QtGlobal>

#include <algorithm>
#include <span>

namespace Layerscope {

// Finds launches in a list that is ordered by their member `correlation`. Kernels mostly come in
// the order of their launches, so the few after the last hit are searched first.
template<typename Launch>
class CorrelationSearch
{
public:
    explicit CorrelationSearch(std::span<Launch> launches)
        : m_launches(launches)
    {}

    std::span<Launch> find(quint32 correlation)
    {
        constexpr size_t nearby = 16;
        std::span<Launch> candidates = m_launches;
        if (m_last + nearby < m_launches.size() && m_launches[m_last].correlation < correlation
            && correlation < m_launches[m_last + nearby].correlation)
            candidates = candidates.subspan(m_last, nearby);
        const auto same =
            std::ranges::equal_range(candidates, correlation, {}, &Launch::correlation);
        m_last = std::to_address(same.begin()) - m_launches.data();
        return {same.begin(), same.end()};
    }

private:
    std::span<Launch> m_launches;
    size_t m_last = 0;
};

} // namespace Layerscope
