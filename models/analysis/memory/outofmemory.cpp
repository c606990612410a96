#include "outofmemory.h"

#include "memorywording.h"
#include "notices.h"
#include "quantity.h"
#include "segmentlayout.h"
#include "tr.h"

namespace Layerscope::Memory {
namespace {

constexpr double mebibyte = 1 << 20;

// What PyTorch's allocator asks the device for, to serve a request.
double segmentBytesFor(double requestedBytes, bool isExpandable)
{
    const double unit =
        requestedBytes <= mebibyte || (requestedBytes >= 10 * mebibyte && !isExpandable)
            ? 2 * mebibyte
            : 20 * mebibyte;
    return std::ceil(requestedBytes / unit) * unit;
}

void addSegments(OutOfMemory &oom, const std::vector<SegmentLayout> &layouts)
{
    oom.cachedBytes = 0;
    oom.largestPieceBytes = 0;
    for (const SegmentLayout &layout : layouts) {
        const Segment &segment = layout.segment;
        oom.cachedBytes += double(layout.freeBytes);
        oom.isExpandable = oom.isExpandable || segment.isExpandable;
        if (segment.isPrivate)
            oom.privatePoolsBytes += double(layout.freeBytes);
        else if (segment.stream != oom.failure.stream)
            oom.otherStreamsBytes += double(layout.freeBytes);
        else if (segment.isSmall == (oom.failure.requestedBytes <= mebibyte))
            oom.largestPieceBytes =
                std::max(*oom.largestPieceBytes, double(layout.largestFreeBytes));
    }
}

QString fragmentationRemedy(const OutOfMemory &oom)
{
    if (oom.largestPieceBytes >= oom.failure.requestedBytes)
        return Tr::tr("That piece was large enough, so max_split_size_mb probably kept it from "
                      "being split; remove that setting.");
    if (2 * oom.privatePoolsBytes > oom.cachedBytes)
        return Tr::tr(
                   "Private pools, such as those of CUDA graphs, hold %1 of the free memory; let "
                   "the graphs share one pool, or capture fewer.")
            .arg(formatBytes(oom.privatePoolsBytes));
    if (2 * oom.otherStreamsBytes > oom.cachedBytes)
        return Tr::tr("Other streams hold %1 of the free memory; allocate on one stream to use it.")
            .arg(formatBytes(oom.otherStreamsBytes));
    if (oom.isExpandable)
        return Tr::tr("Expandable segments are on already, but live blocks pin the pages around up "
                      "to %1; allocate what is kept before what is soon freed.")
            .arg(formatBytes(oom.cachedBytes));
    return Tr::tr("Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, which would make up to %1 "
                  "usable.")
        .arg(formatBytes(oom.cachedBytes));
}

QString shortageRemedy(const Use &use, const OutOfMemory &oom)
{
    const double requestedBytes = oom.failure.requestedBytes;
    if (requestedBytes > oom.allocatedBytes + oom.freeBytes())
        return Tr::tr("This tensor alone is larger than all the memory; compute it in chunks.");
    if (const Leak *leak = notableLeak(use)) {
        const auto held = std::ranges::find(oom.owners, leak->owner, [&](const Holding &owner) {
            return (*use.stacks)[owner.stack].owner;
        });
        if (held != oom.owners.end() && held->bytes + oom.freeBytes() > requestedBytes)
            return Tr::tr("%1 leaks %2 a step; fixing that would free up to %3.")
                .arg(ownerInSentence(use, held->stack), formatBytes(leak->bytesPerStep),
                     formatBytes(held->bytes));
    }

    // A smaller batch is the easiest change, so it is named wherever it would suffice.
    const Holding all = sumOf(oom.owners);
    const auto bytesOf = [&](Purpose purpose) { return all.byPurpose[size_t(purpose)]; };
    const Stage stage = (*use.stacks)[oom.failure.stack].stage;
    const bool growsWithBatch = stage == Stage::Forward || stage == Stage::Backward;
    const double halfBytes = bytesOf(Purpose::Activations) / 2;
    if (halfBytes > 0
        && (all.purpose() == Purpose::Activations
            || halfBytes + oom.freeBytes() >= requestedBytes / (growsWithBatch ? 2 : 1)))
        return Tr::tr("Activations hold %1 (inferred); half the batch would free about %2, and "
                      "activation checkpointing most of them.")
            .arg(formatBytes(2 * halfBytes), formatBytes(halfBytes));
    if (const double bytes = bytesOf(Purpose::OptimizerState);
        bytes > 0 && (stage == Stage::Optimizer || all.purpose() == Purpose::OptimizerState))
        return Tr::tr("The optimizer holds %1 (inferred); sharding it over two GPUs would free %2, "
                      "and 8-bit state in place of float32 about %3.")
            .arg(formatBytes(bytes), formatBytes(bytes / 2), formatBytes(0.75 * bytes));
    if (const double bytes = bytesOf(Purpose::Parameters) + bytesOf(Purpose::Gradients);
        2 * bytes > all.bytes)
        return Tr::tr("Parameters and their gradients hold %1 (inferred); half the precision, or "
                      "sharding over two GPUs, would free %2.")
            .arg(formatBytes(bytes), formatBytes(bytes / 2));
    if (oom.owners.empty())
        return {};
    return Tr::tr("%1 holds the most, %2.")
        .arg(ownerInSentence(use, oom.owners.front().stack), formatBytes(oom.owners.front().bytes));
}

} // namespace

bool endsInFailure(const Use &use)
{
    // A handler may allocate a little before the program gives up.
    constexpr qsizetype fewestToGoOn = 10;
    return !use.failures.empty()
           && std::ranges::count_if(use.allocations, [&](const Allocation &block) {
                  return block.begin > use.failures.back().tick;
              }) < fewestToGoOn;
}

std::optional<OutOfMemory> lastOutOfMemory(const Use &use)
{
    if (use.failures.empty())
        return std::nullopt;
    const Failure &failure = use.failures.back();
    const Use::Level &level = use.levels[failure.tick];
    OutOfMemory oom{.failure = failure,
                    .allocatedBytes = level.allocatedBytes,
                    .cachedBytes = std::max(level.reservedBytes - level.allocatedBytes, 0.0),
                    .isSurvived = !endsInFailure(use),
                    .owners = byOwner(use, holdingsAt(use, failure.tick))};
    if (use.extent != Use::Extent::Totals)
        return oom;
    if (const auto layouts = segmentsAt(use, failure.tick); !layouts.empty())
        addSegments(oom, layouts);
    // The driver keeps a little back from what it reports as free.
    constexpr double marginBytes = 32 * mebibyte;
    oom.isCapped = failure.deviceFreeBytes
                   >= segmentBytesFor(failure.requestedBytes, oom.isExpandable) + marginBytes;
    const bool hasScatteredRoom =
        oom.freeBytes() >= failure.requestedBytes
        && (oom.cachedBytes >= failure.requestedBytes
            || oom.freeBytes() - oom.cachedBytes < failure.requestedBytes);
    oom.cause = hasScatteredRoom ? OutOfMemory::Cause::Fragmentation : OutOfMemory::Cause::Shortage;
    return oom;
}

QString describeCause(const Use &use, const OutOfMemory &oom)
{
    // PyTorch's own message counts in mebibytes.
    const double requestedBytes = oom.failure.requestedBytes;
    const QString wanted = Tr::tr("%1 wanted %2 (%3 MiB)")
                               .arg(shortened(use.stacks->ownerOf(oom.failure.stack).name),
                                    formatBytes(requestedBytes),
                                    formatRoundQuantity(requestedBytes / mebibyte, Unit::Number));
    const QString free = formatBytes(oom.freeBytes());
    if (oom.cause == OutOfMemory::Cause::Unknown)
        return Tr::tr("Memory on %1 ran out: %2.").arg(use.device, wanted);
    if (oom.cause == OutOfMemory::Cause::Fragmentation)
        return oom.largestPieceBytes
                   ? Tr::tr("Memory on %1 ran out through fragmentation: %2; %3 were free, but the "
                            "largest usable piece was %4.")
                         .arg(use.device, wanted, free,
                              formatBytes(std::max(*oom.largestPieceBytes,
                                                   oom.freeBytes() - oom.cachedBytes)))
                   : Tr::tr("Memory on %1 ran out through fragmentation: %2; %3 were free, but not "
                            "in one piece.")
                         .arg(use.device, wanted, free);
    if (!oom.isCapped && oom.freeBytes() >= requestedBytes)
        return Tr::tr("Memory on %1 ran short: %2, with %3 in use. %4 were free, but the allocator "
                      "takes whole segments, and the driver keeps some memory back.")
            .arg(use.device, wanted, formatBytes(oom.allocatedBytes), free);
    return (oom.failure.deviceFreeBytes && !oom.isCapped
                ? Tr::tr("Memory on %1 ran short: %2, with %3 in use and only %4 free.")
                : Tr::tr("Memory on %1 ran short: %2, with %3 in use and %4 in the allocator’s "
                         "cache."))
        .arg(use.device, wanted, formatBytes(oom.allocatedBytes), free);
}

QString describeRemedy(const Use &use, const OutOfMemory &oom)
{
    if (oom.cause == OutOfMemory::Cause::Unknown)
        return {};
    if (oom.isCapped)
        return Tr::tr("The device still had %1 free, so the process has a limit, such as "
                      "set_per_process_memory_fraction; raise it.")
            .arg(formatBytes(*oom.failure.deviceFreeBytes));
    if (oom.cause == OutOfMemory::Cause::Shortage)
        return shortageRemedy(use, oom);
    // The next larger request would fail even without fragmentation.
    if (oom.freeBytes() < 0.05 * oom.allocatedBytes)
        return Tr::tr("%1 Memory is nearly full too. %2")
            .arg(fragmentationRemedy(oom), shortageRemedy(use, oom));
    return fragmentationRemedy(oom);
}

} // namespace Layerscope::Memory
