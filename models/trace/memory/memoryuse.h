#pragma once

#include "callstacks.h"

#include <limits>
#include <memory>
#include <optional>

namespace Layerscope {
struct Run;
}

namespace Layerscope::Memory {

// The state after so many of a device's events. Tick 0 is the start of the recording.
using Tick = quint32;
constexpr Tick never = std::numeric_limits<Tick>::max();

// What a block is for. No allocator records this, so it is always inferred.
enum class Purpose : quint8 {
    Parameters,
    OptimizerState,
    Gradients,
    Activations,
    Temporaries,
    Unclassified,
};
constexpr size_t purposeCount = size_t(Purpose::Unclassified) + 1;

struct Allocation
{
    quint64 address = 0;
    qint64 bytes = 0;
    Tick begin = 0;
    Tick end = never; // The first at which it is gone.
    StackId stack = StackId::BeforeRecording;
    Purpose purpose = Purpose::Unclassified;

    bool isAliveAt(Tick tick) const { return begin <= tick && tick < end; }
};

// Memory that the allocator has taken from the device, and cuts into blocks.
struct Segment
{
    quint64 address = 0;
    qint64 bytes = 0;
    quint64 stream = 0;
    bool isSmall = false; // It serves only requests of up to 1 MiB.
    bool isExpandable = false;
    bool isPrivate = false; // It is of a pool of its own, such as a CUDA graph's.

    quint64 endAddress() const { return address + quint64(bytes); }
};

struct SegmentChange
{
    Tick tick = 0;
    Segment segment;
    bool isRelease = false;
};

// An allocation for which there was no room.
struct Failure
{
    Tick tick = 0;
    double requestedBytes = 0;
    StackId stack = StackId::BeforeRecording;
    quint64 stream = 0;
    std::optional<double> deviceFreeBytes; // What the allocator had not reserved.
};

struct Leak
{
    int owner = 0;
    double bytesPerStep = 0;
};

// One device's memory over a recording, whether that is a trace or a snapshot.
struct Use
{
    // What the levels tell.
    enum class Extent : quint8 {
        Totals,
        Growth, // The file has no totals, so they count from the start of the recording.
        LowerBound, // The file is cut off, or has only one moment.
    };

    struct Level
    {
        static constexpr quint32 noAllocation = never;

        qint64 timeNs = 0; // Since the recording began.
        double allocatedBytes = 0;
        double reservedBytes = 0;
        quint32 allocation = noAllocation; // The one that begins or ends here.
        Stage releasedIn = Stage::Other; // If a block ends here.
    };

    QString device; // "cpu", "cuda:0"
    std::optional<double> capacityBytes;
    Extent extent = Extent::Totals;
    bool hasTimes = true;
    bool hasLifetimes = true; // Without addresses, no release can be matched to its allocation.
    qint64 startedNs = 0; // On the machine's clock, for a snapshot.
    std::shared_ptr<const CallStacks> stacks;
    std::vector<Level> levels{1}; // By tick.
    std::vector<Allocation> allocations;
    std::vector<Failure> failures;
    std::vector<Segment> lastSegments; // Only a snapshot has these two.
    std::vector<SegmentChange> segmentChanges;

    // analyse() works out the rest.
    Tick peak = 0;
    std::optional<double> peakReservedBytes;
    qsizetype steps = 0;
    std::vector<Leak> leaks; // The largest first.

    Tick lastTick() const { return Tick(levels.size() - 1); }
    double peakBytes() const { return levels[peak].allocatedBytes; }
    // Nothing unless the levels are totals.
    std::optional<double> knownPeakBytes() const
    {
        return extent == Extent::Totals ? std::optional(peakBytes()) : std::nullopt;
    }
    std::optional<double> secondsAt(Tick tick) const
    {
        return hasTimes ? std::optional(double(levels[tick].timeNs) / 1e9) : std::nullopt;
    }
    // Null unless an allocation is made at that tick.
    const Allocation *madeAt(Tick tick) const;
    const CallStacks::Stack &stackOf(const Allocation &block) const
    {
        return (*stacks)[block.stack];
    }

    // Without the ticks at which steps begin, it finds them in the stacks.
    void analyse(std::optional<std::vector<Tick>> stepStarts = {});
};

// GPUs come first, and first of all the one that ran out of memory, or else holds the most.
bool mattersMore(const Use &one, const Use &other);
// Returns its place among the run's devices, which stay in that order.
qsizetype addTo(Run &run, Use use);

} // namespace Layerscope::Memory
