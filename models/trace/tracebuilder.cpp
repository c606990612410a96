#include "tracebuilder.h"

#include "homefolders.h"
#include "tr.h"
#include "tracedraft.h"

namespace Layerscope {
namespace {

LaneId appendLane(Timeline &timeline, Lane::Kind kind, const QString &name, const QString &gpu = {})
{
    timeline.lanes.push_back({.kind = kind, .name = withoutHomeFolders(name), .gpu = gpu});
    return LaneId(timeline.lanes.size() - 1);
}

} // namespace

TraceBuilder::TraceBuilder()
    : m_draft(std::make_unique<TraceDraft>())
{}

TraceBuilder::TraceBuilder(TraceBuilder &&) noexcept = default;
TraceBuilder &TraceBuilder::operator=(TraceBuilder &&) noexcept = default;
TraceBuilder::~TraceBuilder() = default;

quint32 TraceBuilder::addLabel(EventLabel label)
{
    label.name = withoutHomeFolders(label.name);
    label.launchedBy = withoutHomeFolders(label.launchedBy);
    m_draft->timeline.labels.push_back(std::move(label));
    return quint32(m_draft->timeline.labels.size() - 1);
}

LaneId TraceBuilder::addThread(const QString &name)
{
    return appendLane(m_draft->timeline, Lane::Kind::Thread, name);
}

LaneId TraceBuilder::addPythonThread(const QString &name)
{
    return appendLane(m_draft->timeline, Lane::Kind::Python, name);
}

LaneId TraceBuilder::addCounter(const QString &name)
{
    return appendLane(m_draft->timeline, Lane::Kind::Counter, name);
}

LaneId TraceBuilder::stream(const QString &gpu, const QString &stream, const QString &title)
{
    auto known = m_draft->streams.constFind({gpu, stream});
    if (known == m_draft->streams.cend()) {
        const QString name = title.isEmpty() ? Tr::tr("GPU %1 stream %2").arg(gpu, stream) : title;
        known = m_draft->streams.insert(
            {gpu, stream}, appendLane(m_draft->timeline, Lane::Kind::Stream, name, gpu));
    }
    return *known;
}

void TraceBuilder::reserve(LaneId lane, size_t events)
{
    std::vector<TimelineEvent> &own = m_draft->timeline.lanes[size_t(lane)].events;
    own.reserve(own.size() + events);
}

void TraceBuilder::add(LaneId lane, quint32 label, TimeSpan span, const EventIds &ids)
{
    const EventLabel &own = m_draft->timeline.labels[label];
    m_draft->timeline.lanes[size_t(lane)].events.push_back(
        {span.startNs, span.lengthNs(), label, qint32(ids.operatorId),
         EventId(own.isApiCall || own.isGpuWork() ? ids.correlation : ids.sequence), ids.line});
}

void TraceBuilder::addSample(LaneId lane, qint64 timeNs, double value, quint32 line)
{
    Lane &counter = m_draft->timeline.lanes[size_t(lane)];
    counter.events.push_back({.startNs = timeNs, .line = line});
    counter.values.push_back(value);
}

void TraceBuilder::addWait(const Wait &wait)
{
    m_draft->waits.push_back(wait);
}

void TraceBuilder::addGraphNode(qint64 id, LaneId thread, qint64 madeNs)
{
    m_draft->graphNodes.push_back({id, thread, madeNs});
}

void TraceBuilder::addDeviceStep(const QString &name, TimeSpan span)
{
    m_draft->deviceSteps.emplace_back(withoutHomeFolders(name), span);
}

void TraceBuilder::addMemory(const QString &device, std::optional<double> capacityBytes,
                             std::vector<MemoryEvent> events)
{
    std::ranges::stable_sort(events, {}, &MemoryEvent::timeNs);
    if (!events.empty())
        m_draft->memory.push_back({device, capacityBytes, std::move(events)});
}

TraceFacts &TraceBuilder::facts()
{
    return m_draft->facts;
}

TraceDraft TraceBuilder::takeDraft() &&
{
    return std::move(*m_draft);
}

} // namespace Layerscope
