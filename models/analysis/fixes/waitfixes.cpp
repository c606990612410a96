#include "fixrules.h"
#include "hostplace.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

// The calls of one kind in which the host waits for the GPU.
struct Waits
{
    std::vector<TimeSpan> spans; // In any step.
    std::vector<std::pair<TimeSpan, double>> counted; // One for each wait, with its weight.
    double count = 0;
    double blockedS = 0;
    TimeSpan longest;
};

// Reading a few numbers back is no transfer: the host needs them, whatever the memory.
bool isTransfer(const TimelineEvent &work, const EventLabel &label)
{
    constexpr qint64 fewestBytes = 1 << 16;
    constexpr qint64 shortestNs = 20'000;
    if (label.kind != EventKind::Copy)
        return false;
    return label.name.contains(u"HtoD") || label.name.contains(u"H2D")
           || (label.bytes ? *label.bytes >= fewestBytes : work.durationNs >= shortestNs);
}

Waits waitsOf(const Evidence &evidence, bool ofTransfers)
{
    // A blocking copy is a call that copies and then one that waits.
    constexpr qint64 mostApartNs = 100'000;
    const Timeline &timeline = evidence.timeline();
    const qint64 lastWorkEndNs =
        evidence.summary->gpus.empty() ? 0 : evidence.summary->gpus.front().span.endNs;
    Waits waits;
    std::optional<TimeSpan> copy; // The call before, if it copied.
    bool wasTransfer = false;
    bool didCopyWait = false;
    for (size_t call = 0; call < evidence.calls().size(); call += 2) {
        const ReplayGraph::Node &start = evidence.calls()[call];
        if (start.event == EventId::None)
            continue;
        const TimelineEvent &event = timeline.event(start.event);
        const TimeSpan span = evidence.spanOf(start);
        const TimelineEvent *work =
            event.link == EventId::None ? nullptr : &timeline.event(event.link);
        const bool endsCopy = !work && copy && span.startNs - copy->endNs < mostApartNs
                              && timeline.labelOf(event).name.contains(u"Stream");
        const bool transfers =
            endsCopy ? wasTransfer : work && isTransfer(*work, timeline.labelOf(*work));
        const auto end = ReplayGraph::NodeId(&start - evidence.graph->nodes.data() + 1);
        const bool doesWait = timeline.labelOf(event).kind != EventKind::Allocating
                              && std::ranges::count(evidence.graph->linksTo(end),
                                                    ReplayGraph::Link::Kind::Synchronisation,
                                                    &ReplayGraph::Link::kind)
                                     > 0;
        const bool isSameWait = endsCopy && didCopyWait;
        copy = work && timeline.labelOf(*work).kind == EventKind::Copy ? std::optional(span)
                                                                       : std::nullopt;
        wasTransfer = transfers;
        didCopyWait = doesWait;
        // The wait that ends a recording of one step is only there for the profiler.
        const bool endsRecording =
            evidence.step.count == 1 && !transfers && span.endNs >= lastWorkEndNs;
        if (!doesWait || transfers != ofTransfers || endsRecording)
            continue;
        waits.spans.push_back(span);
        if (const double share = evidence.shareOnHost(span.startNs); share > 0) {
            waits.count += isSameWait ? 0 : share;
            waits.blockedS += share * span.seconds();
            waits.counted.emplace_back(span, span.seconds());
            waits.longest = std::ranges::max(waits.longest, span, {}, &TimeSpan::lengthNs);
        }
    }
    return waits;
}

QString callAround(const Evidence &evidence, TimeSpan span)
{
    const HostPlace place(evidence.timeline(), evidence.rank().chains.front(), span);
    return place.call ? shortened(place.call->name) : Tr::tr("a call");
}

QString describe(const Waits &waits, const Evidence &evidence)
{
    return Tr::tr("%1, for %2 in all and longest in %3")
        .arg(evidence.perStep(qRound(waits.count) == 1 && waits.count > 0.95
                                  ? Tr::tr("once")
                                  : Tr::tr("%1 times").arg(formatMeanCount(waits.count))),
             formatTime(waits.blockedS), callAround(evidence, waits.longest));
}

QString communicationRemedy(const Evidence &evidence, const QString &collective)
{
    if (!evidence.isTraining())
        return Tr::tr("Each layer needs the result, so overlap takes two batches in flight, or "
                      "products that are fused with their collective. Fewer ranks may be simpler.");
    if (collective == u"all_gather" || collective == u"reduce_scatter")
        return evidence.remedy(
            Tr::tr("Fetch the next layer’s shards ahead, and reduce in 16 bits"),
            "FSDP(model, forward_prefetch=True, backward_prefetch=BackwardPrefetch.BACKWARD_PRE)");
    if (collective == u"all_to_all" || collective == u"send_recv" || isPointToPoint(collective))
        return evidence.remedy(Tr::tr("Start the exchange early, and compute something else before "
                                      "waiting for it"),
                               "work = dist.all_to_all_single(..., async_op=True)");
    return evidence.remedy(
        Tr::tr("Reduce gradients in smaller buckets during the backward pass, or "
               "compute more per reduction with a larger batch"),
        "DDP(model, bucket_cap_mb=10, gradient_as_bucket_view=True)");
}

} // namespace

MaybeFinding findSynchronisations(const Evidence &evidence)
{
    const Waits waits = waitsOf(evidence, false);
    if (waits.counted.empty())
        return std::nullopt;
    Finding finding = evidence.findingAt(
        waits.longest, evidence.split.idleS(),
        Tr::tr("The host waits for the GPU %1. So it cannot run ahead, and the GPU is idle for %2.")
            .arg(describe(waits, evidence), evidence.describe(evidence.split.idleS())),
        {"no-sync",
         Tr::tr("Stop waiting for the GPU in the step"),
         evidence.placeOf(waits.counted),
         {{Assumption::NoSync}},
         // One wait a step reads its result. Several stop the host time and again, whatever it does
         // between.
         waits.count < 1.5 ? QStringList{"loader", "host-code", "async-copy"}
                           : QStringList{"async-copy"}});
    const QString call = callAround(evidence, waits.longest);
    if (call.contains(u"Synchronize"))
        finding.remedy =
            evidence.remedy(Tr::tr("Leave out the synchronisation, and time with events instead"),
                            "torch.cuda.Event(enable_timing=True)");
    else
        finding.remedy = evidence.remedy(
            Tr::tr("Keep values on the GPU and read them back every few steps, and avoid shapes "
                   "that depend on data. This finds each such call"),
            R"(torch.cuda.set_sync_debug_mode("warn"))");
    return finding;
}

MaybeFinding findBlockingCopies(const Evidence &evidence)
{
    const Waits waits = waitsOf(evidence, true);
    if (waits.counted.empty())
        return std::nullopt;
    const Evidence::Selection pageable = evidence.kernels([](const KernelTotal &copy) {
        return copy.label.kind == EventKind::Copy && copy.label.name.contains(u"Pageable");
    });
    QString text = Tr::tr("Copies between the host and the GPU block the host %1.")
                       .arg(describe(waits, evidence));
    if (pageable.timeS > 0.01 * evidence.step.timeS)
        text +=
            ' '
            + Tr::tr("Copying pageable memory takes %1.").arg(evidence.describe(pageable.timeS));
    // At worst the host needs the data at once, and only the copies get faster.
    Finding finding =
        evidence.findingAt(waits.longest, evidence.split.idleS() + evidence.split.copyS, text,
                           {"async-copy",
                            Tr::tr("Copy from pinned memory, without blocking"),
                            evidence.placeOf(waits.counted),
                            {.speedups = {{{{.hostSpans = waits.spans}}, 0, Speedup::Range{0, 1}},
                                          {{pageable.pick}, 0.7, Speedup::Range{0.4, 0.7}}}},
                            {"loader", "host-code"}});
    finding.remedy = evidence.remedy(
        Tr::tr("Keep the host’s tensors in pinned memory, and do not wait for their copies"),
        "x.pin_memory().to(device, non_blocking=True)");
    return finding;
}

MaybeFinding findExposedCommunication(const Evidence &evidence)
{
    const double exposedS = evidence.split.communicationS;
    if (exposedS == 0)
        return std::nullopt;
    const Evidence::Selection all = evidence.kernels([](const KernelTotal &kernel) {
        return kernel.label.category == KernelCategory::Communication;
    });
    QMap<QString, double> timesS;
    for (const Collective &collective : evidence.summary->collectives)
        timesS[collective.shape.name] +=
            collective.span.seconds() - collective.overlappedS.value_or(0);
    const QString top =
        timesS.isEmpty() ? QString() : timesS.key(std::ranges::max(timesS.values()));
    Finding finding = evidence.findingOn(
        all,
        Tr::tr("Communication that is not overlapped with compute takes %1, the waits for other "
               "ranks included.")
            .arg(evidence.describe(exposedS)),
        {"overlap", Tr::tr("Overlap communication with compute"), {}, {{Assumption::Overlap}}});
    finding.stakeS = exposedS;
    finding.remedy = communicationRemedy(evidence, top);
    return finding;
}

} // namespace Layerscope
