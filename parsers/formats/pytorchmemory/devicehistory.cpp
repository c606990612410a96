#include "devicehistory.h"

namespace Layerscope::Snapshot {

using namespace Memory;

namespace {

Allocation olderAllocation(const LastBlock &block)
{
    return {block.address, block.bytes, 0, never, block.stack.value_or(StackId::BeforeRecording)};
}

} // namespace

DeviceHistory::DeviceHistory(qint64 number)
    : m_use{.device = QString("cuda:%1").arg(number), .hasTimes = false}
{}

qint64 DeviceHistory::timeOf(const Event &event)
{
    constexpr qint64 latestUs = 8'000'000'000'000'000;
    if (event.timeUs.value_or(0) <= 0 || *event.timeUs > latestUs)
        return 0;
    if (!std::exchange(m_use.hasTimes, true))
        m_use.startedNs = *event.timeUs * 1000;
    return *event.timeUs * 1000 - m_use.startedNs;
}

void DeviceHistory::add(const Event &event)
{
    const qint64 timeNs = timeOf(event);
    const Segment &range = event.range;
    switch (event.action) {
    case Event::Action::Allocate:
        m_ledger.allocate(timeNs, range.address, range.bytes, event.stack);
        break;
    case Event::Action::Release:
        if (!m_ledger.release(timeNs, range.address, event.stage)) {
            m_use.levels.back().allocation = quint32(m_use.allocations.size());
            m_use.allocations.push_back({range.address, range.bytes, 0, m_use.lastTick()});
        }
        break;
    case Event::Action::Reserve:
    case Event::Action::Unreserve:
        m_use.segmentChanges.push_back(
            {m_ledger.addTick(timeNs), range, event.action == Event::Action::Unreserve});
        break;
    case Event::Action::Fail:
        m_use.failures.push_back({m_ledger.addTick(timeNs), double(range.bytes), event.stack,
                                  range.stream, event.deviceFreeBytes});
        break;
    }
}

void DeviceHistory::joinLastBlocks()
{
    QHash<quint64, quint32> unseen = m_ledger.alive();
    for (const LastBlock &block : m_lastBlocks) {
        if (const auto found = unseen.constFind(block.address); found != unseen.cend()) {
            // Under context="state", only these blocks have frames.
            StackId &stack = m_use.allocations[*found].stack;
            stack = block.stack.value_or(stack);
            unseen.erase(found);
        } else {
            m_use.allocations.push_back(olderAllocation(block));
        }
    }
    // They were released after the recording had stopped, or their releases were not recorded.
    QList<quint64> addresses = unseen.keys();
    std::ranges::sort(addresses);
    for (const quint64 address : std::as_const(addresses))
        m_ledger.release(0, address);
}

void DeviceHistory::addUpLevels()
{
    double allocatedBytes = 0;
    for (const Allocation &block : m_use.allocations)
        allocatedBytes += block.begin == 0 ? double(block.bytes) : 0;
    for (Tick tick = 0; tick <= m_use.lastTick(); ++tick) {
        Use::Level &level = m_use.levels[tick];
        if (level.allocation != Use::Level::noAllocation) {
            const Allocation &block = m_use.allocations[level.allocation];
            allocatedBytes += double(block.begin == tick ? block.bytes : -block.bytes);
        }
        level.allocatedBytes = allocatedBytes;
    }

    double reservedBytes = 0;
    for (const Segment &segment : m_use.lastSegments)
        reservedBytes += double(segment.bytes);
    auto change = m_use.segmentChanges.rbegin();
    for (qint64 tick = m_use.lastTick(); tick >= 0; --tick) {
        m_use.levels[tick].reservedBytes = std::max(reservedBytes, 0.0);
        if (change != m_use.segmentChanges.rend() && change->tick == tick) {
            reservedBytes += double(change->isRelease ? 1 : -1) * double(change->segment.bytes);
            ++change;
        }
    }
}

// The events of a cut file do not lead to its last state. Either is a lower bound, and the higher
// one is kept.
void DeviceHistory::keepHigherPart()
{
    m_use.lastSegments.clear();
    m_use.segmentChanges.clear();
    addUpLevels();
    Use last{.device = m_use.device, .hasTimes = false};
    for (const LastBlock &block : m_lastBlocks) {
        last.allocations.push_back(olderAllocation(block));
        last.levels.front().allocatedBytes += double(block.bytes);
    }
    if (std::ranges::all_of(m_use.levels, [&](const Use::Level &level) {
            return level.allocatedBytes < last.peakBytes();
        }))
        m_use = std::move(last);
}

Use DeviceHistory::finish(bool isWhole) &&
{
    const bool hasEvents = m_use.lastTick() > 0;
    if (isWhole) {
        joinLastBlocks();
        addUpLevels();
    } else {
        keepHigherPart();
    }
    if (!isWhole || !hasEvents)
        m_use.extent = Use::Extent::LowerBound;
    return std::move(m_use);
}

} // namespace Layerscope::Snapshot
