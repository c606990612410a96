#pragma once

#include "memoryuse.h"

namespace Layerscope::Memory {

// Pairs a device's allocations with their releases. Each call but the last adds one tick, whose
// totals are left to the caller.
class Ledger
{
public:
    explicit Ledger(Use &use)
        : m_use(use)
    {}

    Tick addTick(qint64 timeNs);
    void allocate(qint64 timeNs, quint64 address, qint64 bytes, StackId stack);
    // False if the block is from before the recording.
    bool release(qint64 timeNs, quint64 address, Stage stage = Stage::Other);
    // By address: the positions of the allocations that have not been released.
    const QHash<quint64, quint32> &alive() const { return m_alive; }

private:
    Use &m_use;
    QHash<quint64, quint32> m_alive;
};

} // namespace Layerscope::Memory
