#pragma once

#include "ledger.h"

namespace Layerscope::Snapshot {

struct Event
{
    enum class Action { Allocate, Release, Reserve, Unreserve, Fail };

    Action action = Action::Allocate;
    std::optional<qint64> timeUs;
    Memory::Segment range; // The block or segment. Of a failure, only the size and the stream.
    Memory::StackId stack = Memory::StackId::BeforeRecording;
    Memory::Stage stage = Memory::Stage::Other; // Of a release, which needs no more of its stack.
    std::optional<qint64> deviceFreeBytes;
};

// A block that was in use when the snapshot was taken.
struct LastBlock
{
    quint64 address = 0;
    qint64 bytes = 0;
    std::optional<Memory::StackId> stack;
};

// Works out one device's levels. Its events may begin at any point, so they count back from the
// state in which they end.
class DeviceHistory
{
public:
    explicit DeviceHistory(qint64 number);
    Q_DISABLE_COPY_MOVE(DeviceHistory)

    void addLastSegment(const Memory::Segment &segment) { m_use.lastSegments.push_back(segment); }
    void addLastBlock(const LastBlock &block) { m_lastBlocks.push_back(block); }
    void reserve(qsizetype events) { m_use.levels.reserve(events + 1); }
    void add(const Event &event);

    Memory::Use finish(bool isWhole) &&;

private:
    qint64 timeOf(const Event &event);
    void joinLastBlocks();
    void keepHigherPart();
    void addUpLevels();

    Memory::Use m_use;
    Memory::Ledger m_ledger{m_use};
    std::vector<LastBlock> m_lastBlocks;
};

} // namespace Layerscope::Snapshot
