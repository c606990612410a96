#include "memorywording.h"

#include "notices.h"
#include "outofmemory.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope::Memory {
namespace {

QString describeAmount(const Use &use, Tick tick)
{
    const QString bytes = formatBytes(use.levels[tick].allocatedBytes);
    if (use.extent == Use::Extent::Growth)
        return (tick == use.peak ? Tr::tr("Memory on %1 grows by up to %2")
                                 : Tr::tr("Memory on %1 has grown by %2 at the chosen moment"))
            .arg(use.device, bytes);
    if (use.extent == Use::Extent::LowerBound)
        return (use.lastTick() == 0 && use.peakReservedBytes
                    ? Tr::tr("Memory on %1 stood at %2 when the snapshot was taken")
                    : Tr::tr("Memory on %1 reaches at least %2"))
            .arg(use.device, bytes);
    return (tick == use.peak ? Tr::tr("Memory on %1 peaks at %2")
                             : Tr::tr("Memory on %1 is at %2 at the chosen moment"))
        .arg(use.device, use.capacityBytes
                             ? Tr::tr("%1 of %2").arg(bytes, formatBytes(*use.capacityBytes))
                             : bytes);
}

// The highest level outside the peak's module is what splitting its work would leave.
std::optional<Finding> findSpike(const RunView &run, const Use &use)
{
    const Allocation *atPeak = use.madeAt(use.peak);
    const int peakLayer = atPeak && run.trace() ? use.stackOf(*atPeak).layer : -1;
    if (peakLayer < 0)
        return std::nullopt;
    const QString &peakModule = run.layers()[peakLayer].module;
    double elsewhereBytes = 0;
    for (const Allocation &block : use.allocations) {
        const int layer = use.stackOf(block).layer;
        if (layer >= 0 && layer != peakLayer
            && (peakModule.isEmpty() || run.layers()[layer].module != peakModule))
            elsewhereBytes = std::max(elsewhereBytes, use.levels[block.begin].allocatedBytes);
    }
    if (elsewhereBytes == 0 || elsewhereBytes >= 0.8 * use.peakBytes())
        return std::nullopt;
    return Finding{"memory-spike",
                   Tr::tr("%1 raises memory to %2, where no other layer needs over %3. Doing its "
                          "work in chunks would lower the peak.")
                       .arg(shortened(run.layers()[peakLayer].name, 60),
                            formatBytes(use.peakBytes()), formatBytes(elsewhereBytes)),
                   std::nullopt,
                   {run.id, {peakLayer}}};
}

} // namespace

QString layerName(const RunView &run, const Use &use, StackId stack)
{
    const int layer = (*use.stacks)[stack].layer;
    return layer < 0 ? use.stacks->ownerOf(stack).name : run.layers()[layer].name;
}

QString peakLayerName(const RunView &run, const Use &use)
{
    const Allocation *block = use.madeAt(use.peak);
    return block && (*use.stacks)[block->stack].node != NodeId::Root
               ? layerName(run, use, block->stack)
               : QString();
}

QString ownerInSentence(const Use &use, StackId stack)
{
    return stack == StackId::BeforeRecording ? Tr::tr("What was allocated before the recording")
                                             : shortened(use.stacks->ownerOf(stack).name);
}

const Leak *notableLeak(const Use &use)
{
    // It would take a hundredth of the peak within a hundred steps, or has done so.
    return !use.leaks.empty()
                   && use.leaks.front().bytesPerStep * double(std::max<qsizetype>(use.steps, 100))
                          >= 0.01 * use.peakBytes()
               ? &use.leaks.front()
               : nullptr;
}

QString describeLeak(const Use &use, const Leak &leak)
{
    return Tr::tr("Memory on %1 leaks: %2 keeps %3 more in each of %4 steps.")
        .arg(use.device, shortened(use.stacks->owners()[leak.owner].name),
             formatBytes(leak.bytesPerStep), formatCount(use.steps));
}

QString describeLevel(const Use &use, Tick tick, const std::vector<Holding> &owners)
{
    const Holding all = sumOf(owners);
    std::vector<Purpose> purposes;
    for (size_t purpose = 0; purpose < size_t(Purpose::Unclassified); ++purpose) {
        if (all.byPurpose[purpose] > 0.1 * all.bytes)
            purposes.push_back(Purpose(purpose));
    }
    std::ranges::stable_sort(purposes, std::greater(),
                             [&](Purpose purpose) { return all.byPurpose[size_t(purpose)]; });
    QStringList parts;
    for (const Purpose purpose : purposes)
        parts +=
            Tr::tr("%1 of %2")
                .arg(formatBytes(all.byPurpose[size_t(purpose)]), purposeTitle(purpose).toLower());
    const double olderBytes = [&] {
        const auto older = std::ranges::find(owners, StackId::BeforeRecording, &Holding::stack);
        return older == owners.end() ? 0 : older->byPurpose[size_t(Purpose::Unclassified)];
    }();
    QString text = describeAmount(use, tick);
    if (!parts.isEmpty())
        text = Tr::tr("%1, with %2 (inferred)").arg(text, listed(parts));
    if (olderBytes > 0.1 * all.bytes && use.lastTick() > 0)
        text =
            Tr::tr("%1; %2 of it is from before the recording").arg(text, formatBytes(olderBytes));
    const auto largest = std::ranges::find_if(
        owners, [](const Holding &owner) { return owner.stack != StackId::BeforeRecording; });
    if (largest == owners.end() || largest->bytes < 0.05 * all.bytes)
        return text + '.';
    return (largest == owners.begin() ? Tr::tr("%1. The largest owner is %2, with %3.")
                                      : Tr::tr("%1. The largest known owner is %2, with %3."))
        .arg(text, shortened(use.stacks->ownerOf(largest->stack).name),
             formatBytes(largest->bytes));
}

QString describeReserves(const Use &use)
{
    const double reservedBytes = use.peakReservedBytes.value_or(0);
    const bool isMuch = reservedBytes - use.peakBytes() > 256e6
                        || (use.capacityBytes && reservedBytes > 0.75 * *use.capacityBytes);
    if (!isMuch || use.peakBytes() >= 0.75 * reservedBytes || use.extent == Use::Extent::Growth)
        return {};
    const bool isExpandable = std::ranges::any_of(use.lastSegments, &Segment::isExpandable);
    return Tr::tr("The allocator reserves %1, but the recording uses at most %2 of that. %3")
        .arg(formatBytes(reservedBytes), formatBytes(use.peakBytes()),
             isExpandable || use.lastTick() == 0
                 ? Tr::tr("The rest is a cache, which torch.cuda.empty_cache() gives back.")
                 : Tr::tr("If memory runs out, try its expandable_segments setting."));
}

QString describeMemory(const Use &use)
{
    if (const auto oom = lastOutOfMemory(use))
        return (describeCause(use, *oom) + ' ' + describeRemedy(use, *oom)).trimmed();
    if (const Leak *leak = notableLeak(use))
        return describeLeak(use, *leak) + ' '
               + Tr::tr("Unless that is a cache, look for a list or a sum that keeps its result.");
    return describeLevel(use, use.peak, byOwner(use, holdingsAt(use, use.peak)));
}

Findings memoryFindings(const RunView &run)
{
    if (!run.run->peakBytes || run.run->memory.empty() || !run.profile->isComplete())
        return {};
    const Use &use = *run.run->memory.front();
    Findings findings;
    const auto add = [&](const char *rule, const QString &text, int owner, const QString &remedy) {
        Finding &finding =
            findings.emplace_back(Finding{.rule = rule, .text = text, .remedy = remedy});
        finding.layers.run = run.id;
        finding.layers.layers = layersOfOwner(use, owner);
    };
    if (const auto oom = lastOutOfMemory(use))
        add("out-of-memory", describeCause(use, *oom), (*use.stacks)[oom->failure.stack].owner,
            describeRemedy(use, *oom));
    if (const Leak *leak = notableLeak(use))
        add("memory-leak", describeLeak(use, *leak), leak->owner, {});
    if (const auto spike = findSpike(run, use))
        findings += *spike;
    // Unused reserves matter to a trace's reader only where memory is short.
    if (const QString text = describeReserves(use);
        !text.isEmpty() && use.failures.empty()
        && (!run.trace()
            || (use.capacityBytes && use.peakReservedBytes > 0.75 * *use.capacityBytes)))
        add("memory-reserved", text, -1, {});
    return findings;
}

} // namespace Layerscope::Memory
