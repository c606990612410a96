#include "calls.h"

#include "collectives.h"
#include "sortruns.h"
#include "threadwalk.h"

#include <QHash>

namespace Layerscope {
namespace {

std::vector<quint32> numberNames(const std::vector<EventLabel> &labels)
{
    QHash<std::pair<QString, int>, quint32> firstLabels;
    std::vector<quint32> names;
    names.reserve(labels.size());
    for (const EventLabel &label : labels) {
        const std::pair key(label.layerKey.isEmpty() ? label.nameInPath() : label.layerKey,
                            int(label.nesting));
        names.push_back(*firstLabels.insert(key, firstLabels.value(key, quint32(names.size()))));
    }
    return names;
}

bool isLaunched(const TimelineEvent &work)
{
    return work.link != EventId::None;
}

// A stream keeps the order of its launches, so work without one was launched after the work before
// it, and what precedes all launched work was launched before the recording.
void addUnlaunchedWork(Timeline &timeline, std::vector<Call> &calls)
{
    std::optional<qint64> firstLaunchedNs;
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind != Lane::Kind::Stream)
            continue;
        if (const auto first = std::ranges::find_if(lane.events, isLaunched);
            first != lane.events.end())
            firstLaunchedNs = std::min(firstLaunchedNs.value_or(first->startNs), first->startNs);
    }
    for (quint32 index = 0; index < timeline.lanes.size(); ++index) {
        Lane &lane = timeline.lanes[index];
        if (lane.kind != Lane::Kind::Stream)
            continue;
        const bool hasLaunches = std::ranges::any_of(lane.events, isLaunched);
        EventId lastLaunch = EventId::None;
        for (TimelineEvent &work : lane.events) {
            if (isLaunched(work)) {
                lastLaunch = work.link;
                continue;
            }
            Call call{work.startNs, 0, &work, index};
            call.origin = Call::Unlaunched;
            if (lastLaunch != EventId::None)
                call.startNs = timeline.event(lastLaunch).startNs;
            else if (hasLaunches || work.startNs < firstLaunchedNs)
                call.origin = Call::Early;
            calls.push_back(call);
        }
    }
}

// Meanwhile an event's `layer` is the position of its call.
void shareOutWork(Timeline &timeline, Calls &calls)
{
    for (size_t index = 0; index < calls.all.size(); ++index) {
        for (TimelineEvent &event : calls.all[index].events())
            event.layer = qint32(index);
    }
    const auto forEachWork = [&](const auto &take) {
        for (Lane &lane : timeline.lanes) {
            for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
                 ++index)
                take(lane.events[index]);
        }
    };
    forEachWork([&](TimelineEvent &work) {
        if (isLaunched(work))
            work.layer = timeline.event(work.link).layer;
        if (work.layer >= 0)
            ++calls.all[work.layer].workCount;
    });
    quint32 count = 0;
    for (Call &call : calls.all)
        call.firstWork = std::exchange(count, count + std::exchange(call.workCount, 0));
    calls.work.resize(count);
    forEachWork([&](TimelineEvent &work) {
        if (work.layer >= 0) {
            Call &call = calls.all[work.layer];
            calls.work[call.firstWork + call.workCount++] = &work;
        }
    });
}

// The label of the range in the call that says what a collective sends, or else the operator's.
quint32 labelOfCollective(const Timeline &timeline, const Call &call)
{
    quint32 label = call.event->label;
    for (const TimelineEvent &event : call.events())
        label = timeline.labelOf(event).collective ? event.label : label;
    return label;
}

// A kernel gets a label for each operator that launches it, which also puts its category right.
void nameLaunchers(Timeline &timeline, Calls &calls)
{
    QHash<std::pair<quint32, quint32>, quint32> derived;
    for (const Call &call : calls.all) {
        if (call.origin != Call::Operator)
            continue;
        for (TimelineEvent *work : calls.workOf(call)) {
            const EventLabel &own = timeline.labelOf(*work);
            if (!own.launchedBy.isEmpty())
                continue;
            const bool lacksShape =
                own.collective && !own.collective->bytes && own.collective->group.isEmpty();
            const quint32 source =
                lacksShape ? labelOfCollective(timeline, call) : calls.names[call.event->label];
            quint32 &known = derived[{work->label, source}];
            if (known == 0) {
                EventLabel label = own;
                label.launchedBy = timeline.labelOf(*call.event).name;
                if (label.kind == EventKind::Kernel)
                    label.category = categoryOfKernel(label.category, label.launchedBy);
                if (lacksShape && timeline.labels[source].collective)
                    label.collective = timeline.labels[source].collective;
                else if (!label.collective && label.category == KernelCategory::Communication)
                    label.collective = CollectiveShape{collectiveName(label.name)};
                known = quint32(timeline.labels.size());
                timeline.labels.push_back(std::move(label));
                calls.names.push_back(calls.names[work->label]);
            }
            work->label = known;
        }
    }
}

} // namespace

qint64 Calls::timeNsOf(const Call &call) const
{
    qint64 timeNs = work.empty() ? call.ownNs : 0;
    for (const TimelineEvent *piece : workOf(call))
        timeNs += piece->durationNs;
    return timeNs;
}

quint32 Calls::scopeAt(size_t lane, qint64 timeNs) const
{
    const auto &changes = scopeChanges[lane];
    const auto next =
        std::ranges::upper_bound(changes, timeNs, {}, &std::pair<qint64, quint32>::first);
    return next == changes.begin() ? 0 : (next - 1)->second;
}

Calls nestEvents(Timeline &timeline)
{
    Calls calls{.names = numberNames(timeline.labels)};
    walkThreads(timeline, calls);
    addUnlaunchedWork(timeline, calls.all);
    sortRuns(std::span(calls.all),
             [](const Call &a, const Call &b) { return a.startNs < b.startNs; });
    shareOutWork(timeline, calls);
    nameLaunchers(timeline, calls);
    return calls;
}

} // namespace Layerscope
