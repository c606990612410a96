#include "runrecords.h"

#include "eventinspection.h"
#include "profilebuilder.h"
#include "timelinesummary.h"

namespace Layerscope::Sql {
namespace {

template<typename Accepts>
std::vector<EventId> idsOf(const Timeline &timeline, const Accepts &accepts)
{
    std::vector<EventId> ids;
    for (const Lane &lane : timeline.lanes) {
        for (size_t position = 0; position < lane.events.size(); ++position) {
            if (accepts(lane, lane.events[position]))
                ids.push_back(lane.idAt(position));
        }
    }
    return ids;
}

// A table has only each kernel's total, which its calls share equally. Null if they are too many.
std::shared_ptr<const Timeline> callsOf(const std::vector<KernelTotal> &totals)
{
    constexpr qint64 mostCalls = 50'000'000;
    Timeline timeline{.lanes = {{.kind = Lane::Kind::Stream}}};
    std::vector<TimelineEvent> &calls = timeline.lanes.front().events;
    for (const KernelTotal &total : totals) {
        if (total.calls > mostCalls - std::ssize(calls) || !isPlausibleTime(total.timeS))
            return nullptr;
        const qint64 allNs = qRound64(total.timeS * 1e9);
        for (qint64 call = 0; call < total.calls; ++call)
            calls.push_back({0, (allNs + call) / total.calls, quint32(timeline.labels.size())});
        timeline.labels.push_back(total.label);
    }
    return std::make_shared<const Timeline>(std::move(timeline));
}

} // namespace

RunRecords::RunRecords(RunView run, std::stop_token stop)
    : m_run(std::move(run))
    , m_stop(std::move(stop))
    , m_name(m_run.label.toUtf8())
{}

const Timeline &RunRecords::timeline()
{
    if (m_timeline)
        return *m_timeline;
    m_timeline = m_run.trace() ? m_run.timeline(m_stop) : callsOf(m_run.kernels());
    if (!m_timeline) {
        m_hasLostEvents = true;
        m_timeline = std::make_shared<const Timeline>();
    }
    return *m_timeline;
}

std::optional<double> RunRecords::secondsAt(qint64 timeNs) const
{
    return m_run.trace() ? std::optional(double(timeNs - m_run.trace()->span.startNs) / 1e9)
                         : std::nullopt;
}

const std::vector<RunRecords::Label> &RunRecords::labels()
{
    for (size_t index = m_labels.size(); index < timeline().labels.size(); ++index) {
        const EventLabel &label = timeline().labels[index];
        m_labels.push_back({label.name.toUtf8(), categoryOf(label).toUtf8()});
    }
    return m_labels;
}

const std::vector<EventId> &RunRecords::events()
{
    if (!m_events)
        m_events = idsOf(timeline(), [](const Lane &lane, const TimelineEvent &) {
            return lane.kind != Lane::Kind::Counter;
        });
    return *m_events;
}

const std::vector<EventId> &RunRecords::kernels()
{
    if (!m_kernels)
        m_kernels = idsOf(timeline(), [this](const Lane &lane, const TimelineEvent &event) {
            return lane.kind == Lane::Kind::Stream && m_timeline->labelOf(event).isKernel();
        });
    return *m_kernels;
}

const std::vector<RunRecords::Argument> &RunRecords::arguments()
{
    if (m_arguments)
        return *m_arguments;
    for (const EventLabel &label : timeline().labels)
        m_argumentsOfLabels.push_back(argumentsOf(label));
    m_arguments.emplace();
    for (const EventId id : events()) {
        const qsizetype count = m_argumentsOfLabels[timeline().event(id).label].size();
        for (quint32 position = 0; position < count; ++position)
            m_arguments->push_back({id, position});
    }
    return *m_arguments;
}

const Detail &RunRecords::detailOf(Argument argument)
{
    return m_argumentsOfLabels[timeline().event(argument.event).label].at(argument.position);
}

// Work on a GPU may overlap, but is never inside other work.
void RunRecords::nest()
{
    for (const Lane &lane : timeline().lanes) {
        const bool nests = lane.kind == Lane::Kind::Thread || lane.kind == Lane::Kind::Python;
        std::vector<size_t> open;
        for (size_t position = 0; position < lane.events.size(); ++position) {
            const TimelineEvent &event = lane.events[position];
            while (!open.empty() && event.startsAfter(lane.events[open.back()].endNs()))
                open.pop_back();
            m_parents.push_back(open.empty() ? EventId::None : lane.idAt(open.back()));
            m_ownNs.push_back(event.durationNs);
            if (!open.empty())
                m_ownNs[lane.firstId + open.back()] -=
                    event.span().within(lane.events[open.back()].span()).lengthNs();
            if (nests)
                open.push_back(position);
        }
    }
}

EventId RunRecords::parentOf(EventId id)
{
    if (m_parents.empty())
        nest();
    return m_parents[size_t(id)];
}

qint64 RunRecords::ownNsOf(EventId id)
{
    if (m_parents.empty())
        nest();
    return std::max<qint64>(m_ownNs[size_t(id)], 0);
}

std::optional<qint64> RunRecords::stepOf(EventId id)
{
    if (!m_run.trace())
        return std::nullopt;
    const TimelineEvent &event = timeline().event(id);
    const Lane::Kind kind = timeline().laneOf(id).kind;
    const bool isLaunched = kind == Lane::Kind::Stream && event.link != EventId::None;
    const qint64 timeNs = (isLaunched ? timeline().event(event.link) : event).startNs;
    const auto spanOf = [=](const Step &step) {
        return isLaunched || kind > Lane::Kind::Stream ? step.onHost : step.span;
    };
    const std::vector<Step> &steps = m_run.trace()->steps;
    const auto next = std::ranges::upper_bound(
        steps, timeNs, {}, [&](const Step &step) { return spanOf(step).startNs; });
    return next != steps.begin() && timeNs < spanOf(next[-1]).endNs
               ? std::optional(next - steps.begin())
               : std::nullopt;
}

} // namespace Layerscope::Sql
