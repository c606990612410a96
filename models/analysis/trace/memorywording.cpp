#include "memorywording.h"

#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {

QString ownerName(const RunView &run, const MemoryUse::Owner &owner)
{
    return owner.layer < 0 ? owner.name : run.layers()[owner.layer].name;
}

QString describeMemory(const RunView &run, const MemoryUse &use)
{
    QString text = (use.isGrowth ? Tr::tr("Memory on %1 grows by up to %2")
                                 : Tr::tr("Memory on %1 peaks at %2"))
                       .arg(use.device, formatBytes(use.peakBytes));
    if (use.capacityBytes && !use.isGrowth)
        text = Tr::tr("%1 of %2").arg(text, formatBytes(*use.capacityBytes));
    if (const QString name = ownerName(run, use.peakOwner); !name.isEmpty())
        text = Tr::tr("%1, in %2").arg(text, shortened(name, 60));
    if (use.isGrowth || use.startBytes < 0.01 * use.peakBytes)
        return text + '.';
    return Tr::tr("%1; %2 were allocated when the recording began.")
        .arg(text, formatBytes(use.startBytes));
}

Findings memoryFindings(const RunView &run)
{
    if (!run.trace() || !run.run->peakBytes || !run.profile->isComplete())
        return {};
    const MemoryUse &use = run.trace()->memory.front();
    const int peakLayer = use.peakOwner.layer;
    Findings findings;

    // The highest level outside the peak's module is what splitting its work would leave.
    const auto isWithPeak = [&](int layer) {
        return layer < 0 || layer == peakLayer
               || (!run.layers()[layer].module.isEmpty()
                   && run.layers()[layer].module == run.layers()[peakLayer].module);
    };
    double elsewhereBytes = 0;
    for (const MemoryUse::Sample &sample :
         peakLayer < 0 ? std::vector<MemoryUse::Sample>() : use.samples)
        elsewhereBytes =
            std::max(elsewhereBytes, isWithPeak(sample.layer) ? 0 : sample.allocatedBytes);
    if (elsewhereBytes > 0 && elsewhereBytes < 0.8 * use.peakBytes)
        findings += {"memory-spike",
                     Tr::tr("%1 raises memory to %2, where no other layer needs over %3. Doing its "
                            "work in chunks would lower the peak.")
                         .arg(shortened(ownerName(run, use.peakOwner), 60),
                              formatBytes(use.peakBytes), formatBytes(elsewhereBytes)),
                     std::nullopt,
                     {run.id, {peakLayer}}};

    // Unused reserves matter only where memory is short.
    if (use.capacityBytes && use.peakReservedBytes > 0.75 * *use.capacityBytes
        && use.peakBytes < 0.75 * *use.peakReservedBytes)
        findings += {"memory-reserved",
                     Tr::tr("The allocator reserves %1 of %2 but uses at most %3. If memory runs "
                            "out, try its expandable_segments setting.")
                         .arg(formatBytes(*use.peakReservedBytes), formatBytes(*use.capacityBytes),
                              formatBytes(use.peakBytes)),
                     std::nullopt,
                     {run.id}};
    return findings;
}

} // namespace Layerscope
