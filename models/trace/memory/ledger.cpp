#include "ledger.h"

namespace Layerscope::Memory {

Tick Ledger::addTick(qint64 timeNs)
{
    m_use.levels.push_back({std::max(timeNs, m_use.levels.back().timeNs)});
    return m_use.lastTick();
}

void Ledger::allocate(qint64 timeNs, quint64 address, qint64 bytes, StackId stack)
{
    // The address is in use again, so a release was not recorded.
    if (m_use.hasLifetimes && m_alive.contains(address))
        release(timeNs, address);
    const auto position = quint32(m_use.allocations.size());
    m_use.allocations.push_back({address, bytes, addTick(timeNs), never, stack});
    m_use.levels.back().allocation = position;
    if (m_use.hasLifetimes)
        m_alive.insert(address, position);
}

bool Ledger::release(qint64 timeNs, quint64 address, Stage stage)
{
    const Tick tick = addTick(timeNs);
    m_use.levels.back().releasedIn = stage;
    const auto found = m_alive.constFind(address);
    if (found == m_alive.cend())
        return false;
    m_use.allocations[*found].end = tick;
    m_use.levels.back().allocation = *found;
    m_alive.erase(found);
    return true;
}

} // namespace Layerscope::Memory
