#pragma once

#include "holdings.h"

namespace Layerscope::Memory {

// Why a device's last failed allocation found no room.
struct OutOfMemory
{
    enum class Cause { Unknown, Shortage, Fragmentation };

    Failure failure;
    Cause cause = Cause::Unknown;
    double allocatedBytes = 0;
    double cachedBytes = 0; // Reserved, and in no block.
    // Of the free pieces in the request's stream and pool. Only a snapshot has these.
    std::optional<double> largestPieceBytes;
    double otherStreamsBytes = 0; // Of the cached ones, as is the next.
    double privatePoolsBytes = 0;
    bool isExpandable = false;
    bool isCapped = false; // The device had room, so the process was allowed no more.
    bool isSurvived = false; // The program caught the error, and went on.
    std::vector<Holding> owners; // Then.

    // What the process could have had, if it were in one piece.
    double freeBytes() const
    {
        return cachedBytes + (isCapped ? 0 : failure.deviceFreeBytes.value_or(0));
    }
};

// Nothing if no allocation failed.
std::optional<OutOfMemory> lastOutOfMemory(const Use &use);
// Whether the recording ends with a failed allocation, and so lacks the program's true peak.
bool endsInFailure(const Use &use);

// One sentence with the cause, and one with what would help and by how much.
QString describeCause(const Use &use, const OutOfMemory &oom);
QString describeRemedy(const Use &use, const OutOfMemory &oom);

} // namespace Layerscope::Memory
