#include "derivedlanes.h"

#include "tr.h"

namespace Layerscope {
namespace {

void appendNumbered(Timeline &timeline, Lane lane)
{
    lane.firstId = quint32(timeline.eventCount());
    timeline.lanes.push_back(std::move(lane));
}

void closeCounter(Timeline &timeline, Lane &lane)
{
    std::vector<std::pair<TimelineEvent, double>> samples;
    samples.reserve(lane.events.size());
    for (size_t index = 0; index < lane.events.size(); ++index)
        samples.emplace_back(lane.events[index], lane.values[index]);
    std::ranges::stable_sort(samples, {}, [](const auto &sample) { return sample.first.startNs; });
    qint64 nextNs = timeline.span.endNs;
    for (size_t index = samples.size(); index-- > 0;) {
        TimelineEvent &event = lane.events[index] = samples[index].first;
        event.durationNs = std::exchange(nextNs, event.startNs) - event.startNs;
        event.label = quint32(timeline.labels.size());
        lane.values[index] = samples[index].second;
    }
    timeline.labels.push_back({lane.name, EventKind::Sample});
}

// The GPU's work that has been launched, and has not started.
Lane launchQueueOf(const Timeline &timeline, const QString &gpu)
{
    std::vector<std::pair<qint64, int>> changes;
    for (const Lane &stream : timeline.lanes) {
        for (size_t index = 0;
             stream.kind == Lane::Kind::Stream && stream.gpu == gpu && index < stream.events.size();
             ++index) {
            const TimelineEvent &work = stream.events[index];
            if (work.link != EventId::None && timeline.event(work.link).startNs < work.startNs)
                changes.insert(changes.end(),
                               {{timeline.event(work.link).startNs, 1}, {work.startNs, -1}});
        }
    }
    std::ranges::sort(changes);
    // Of a large trace's changes, each few are one sample with their greatest depth.
    constexpr size_t mostSamples = 500'000;
    const size_t stride = 1 + changes.size() / mostSamples;
    Lane lane{.kind = Lane::Kind::Counter,
              .name = Tr::tr("GPU %1 launch queue").arg(gpu),
              .unit = Unit::Count};
    double depth = 0;
    for (size_t index = 0; index < changes.size(); ++index) {
        depth += changes[index].second;
        const bool lastsLong = index + 1 == changes.size()
                               || changes[index + 1].first - changes[index].first > 1'000'000;
        if (index % stride == 0 || lastsLong) {
            lane.events.push_back({.startNs = changes[index].first});
            lane.values.push_back(depth);
        }
        lane.values.back() = std::max(lane.values.back(), depth);
    }
    return lane;
}

} // namespace

void completeCounters(TraceDraft &draft)
{
    for (const QString &gpu : draft.timeline.gpus()) {
        if (Lane queue = launchQueueOf(draft.timeline, gpu); !queue.events.empty())
            appendNumbered(draft.timeline, std::move(queue));
    }
    for (const TraceDraft::Memory &memory : draft.memory) {
        Lane lane{.kind = Lane::Kind::Counter,
                  .name = Tr::tr("%1 memory").arg(memory.device),
                  .unit = Unit::Bytes};
        double level = 0;
        for (const MemoryEvent &event : memory.events) {
            if (event.hasFailed)
                continue;
            level = event.allocatedBytes == MemoryEvent::unknown ? level + double(event.bytes)
                                                                 : double(event.allocatedBytes);
            lane.events.push_back({.startNs = event.timeNs, .line = event.line});
            lane.values.push_back(level);
        }
        if (!lane.events.empty())
            appendNumbered(draft.timeline, std::move(lane));
    }
    for (Lane &lane : draft.timeline.lanes) {
        if (lane.kind == Lane::Kind::Counter)
            closeCounter(draft.timeline, lane);
    }
}

void addIdleLane(Timeline &timeline, const GpuActivity &activity, const QString &gpu)
{
    const auto firstLabel = quint32(timeline.labels.size());
    for (size_t cause = 0; cause < idleCauseCount; ++cause)
        timeline.labels.push_back({.name = Tr::tr("Idle %1").arg(idleCauseText(IdleCause(cause))),
                                   .kind = EventKind::Idle,
                                   .cause = IdleCause(cause)});
    Lane lane{.kind = Lane::Kind::Idle, .name = Tr::tr("GPU %1 idle").arg(gpu), .gpu = gpu};
    lane.events.reserve(activity.gaps().size());
    for (const GpuActivity::Gap &gap : activity.gaps()) {
        Split split;
        activity.explain(gap, gap.span, split);
        // What is unknown comes last in a gap, and is not idle.
        const qint64 unknownNs = qRound64(split.unknownS() * 1e9);
        const qint64 idleNs = gap.span.lengthNs() - unknownNs;
        if (idleNs > 0)
            lane.events.push_back({gap.span.startNs, idleNs,
                                   firstLabel + quint32(split.mainCause()), -1, gap.launch});
        if (unknownNs > 0)
            lane.events.push_back({gap.span.startNs + idleNs, unknownNs,
                                   firstLabel + quint32(IdleCause::Unrecorded), -1, gap.launch});
    }
    appendNumbered(timeline, std::move(lane));
}

} // namespace Layerscope
