#include "tracememory.h"

#include "ledger.h"

#include <QRegularExpression>

#include <map>
#include <span>

namespace Layerscope {
namespace {

// Follows one lane through time, to tell what is open there.
class OpenEvents
{
public:
    OpenEvents(const Timeline &timeline, const Lane *lane)
        : m_timeline(timeline)
        , m_coming(lane ? std::span(lane->events) : std::span<const TimelineEvent>())
    {}

    // Outermost first. Ask in the order of time.
    const std::vector<const TimelineEvent *> &at(qint64 timeNs)
    {
        for (; !m_coming.empty() && m_coming.front().startNs <= timeNs;
             m_coming = m_coming.subspan(1)) {
            const TimelineEvent &next = m_coming.front();
            closeBefore(next.startNs + 1);
            // Only the outermost operator counts, as for layers.
            if (m_open.empty() || m_timeline.labelOf(*m_open.back()).nesting != Nesting::Operator
                || m_open.back()->layer != next.layer)
                m_open.push_back(&next);
        }
        closeBefore(timeNs);
        return m_open;
    }

private:
    void closeBefore(qint64 timeNs)
    {
        while (!m_open.empty() && m_open.back()->endNs() < timeNs)
            m_open.pop_back();
    }

    const Timeline &m_timeline;
    std::span<const TimelineEvent> m_coming;
    std::vector<const TimelineEvent *> m_open;
};

Memory::Frame memoryFrameOf(const EventLabel &label)
{
    using Memory::Frame;
    using Memory::Stage;
    if (label.kind == EventKind::Python)
        return Frame::ofPython(label.name);
    const Stage stage = label.isBackward                   ? Stage::Backward
                        : label.isOptimizer                ? Stage::Optimizer
                        : label.nesting == Nesting::Module ? Stage::Forward
                                                           : Stage::Other;
    if (label.isBackward && label.nesting == Nesting::Function)
        return {label.nameInPath(), Frame::Kind::BackwardNode, stage};
    if (label.kind == EventKind::Operator)
        return {label.name, Frame::Kind::Operator, stage};
    // Modules of one class are one place in the code.
    static const QRegularExpression instance(R"(_\d+$)");
    return {label.nesting == Nesting::Module ? QString(label.nameInPath()).remove(instance)
                                             : label.nameInPath(),
            Frame::Kind::Range, stage};
}

// The stack of a thread, which is its Python frames, its ranges and its outermost operator.
class ThreadStack
{
public:
    ThreadStack(const Timeline &timeline, const Lane *thread, const Lane *python)
        : m_timeline(timeline)
        , m_events(timeline, thread)
        , m_frames(timeline, python == thread ? nullptr : python)
    {}

    // Ask in the order of time.
    Memory::StackId at(qint64 timeNs, Memory::CallStacks &stacks)
    {
        m_merged.clear();
        std::ranges::merge(m_frames.at(timeNs), m_events.at(timeNs), std::back_inserter(m_merged),
                           {}, &TimelineEvent::startNs, &TimelineEvent::startNs);
        m_path.resize(std::ranges::mismatch(m_path, m_merged, {}, &Entry::event).in1
                      - m_path.begin());
        for (const TimelineEvent *event : std::span(m_merged).subspan(m_path.size())) {
            Entry entry = m_path.empty() ? Entry() : m_path.back();
            entry.event = event;
            entry.layer = entry.layer < 0 ? event->layer : entry.layer;
            if (m_timeline.labelOf(*event).step == StepMarking::None && m_path.size() < mostFrames)
                entry.node = stacks.add(entry.node, frameOf(*event, stacks));
            m_path.push_back(entry);
        }
        const Entry innermost = m_path.empty() ? Entry() : m_path.back();
        return stacks.add(innermost.node, innermost.layer);
    }

private:
    static constexpr size_t mostFrames = 1000;

    struct Entry
    {
        const TimelineEvent *event = nullptr;
        Memory::NodeId node = Memory::NodeId::Root;
        int layer = -1;
    };

    Memory::FrameId frameOf(const TimelineEvent &event, Memory::CallStacks &stacks)
    {
        const auto known = m_frameIds.constFind(event.label);
        return known != m_frameIds.cend()
                   ? *known
                   : *m_frameIds.insert(event.label,
                                        stacks.add(memoryFrameOf(m_timeline.labelOf(event))));
    }

    const Timeline &m_timeline;
    OpenEvents m_events;
    OpenEvents m_frames;
    std::vector<const TimelineEvent *> m_merged;
    std::vector<Entry> m_path;
    QHash<quint32, Memory::FrameId> m_frameIds; // By label.
};

// Over the whole recording.
struct LayerMemory
{
    double allocatedBytes = 0;
    double keptBytes = 0;
};

Memory::Use memoryUseOf(const TraceDraft::Memory &device, const Timeline &timeline,
                        std::vector<LayerMemory> &layers)
{
    using namespace Memory;
    const auto lack = [&](qint64 MemoryEvent::*member) {
        return std::ranges::any_of(device.events, [=](const MemoryEvent &event) {
            return !event.hasFailed && event.*member == MemoryEvent::unknown;
        });
    };
    const auto stacks = std::make_shared<CallStacks>();
    const bool hasTotals = !lack(&MemoryEvent::allocatedBytes);
    Use use{.device = device.device,
            .capacityBytes = device.capacityBytes,
            .extent = hasTotals ? Use::Extent::Totals : Use::Extent::Growth,
            .hasLifetimes = !lack(&MemoryEvent::address),
            .stacks = stacks};
    const MemoryEvent &first = device.events.front();
    const auto changeOf = [](const MemoryEvent &event) {
        return event.hasFailed ? 0 : double(event.bytes);
    };
    if (hasTotals)
        use.levels.front() = {0, std::max(double(first.allocatedBytes) - changeOf(first), 0.0),
                              double(std::max<qint64>(first.reservedBytes, 0))};

    QHash<QString, const Lane *> pythonLanes; // By the name of their thread.
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind == Lane::Kind::Python && !pythonLanes.contains(lane.name))
            pythonLanes.insert(lane.name, &lane);
    }

    Ledger ledger(use);
    std::map<int, ThreadStack> threads;
    for (const MemoryEvent &event : device.events) {
        const Lane *lane = event.lane < 0 ? nullptr : &timeline.lanes[event.lane];
        const Lane *python = lane ? pythonLanes.value(lane->name) : nullptr;
        const StackId stack = threads.try_emplace(event.lane, timeline, lane, python)
                                  .first->second.at(event.timeNs, *stacks);
        const qint64 timeNs = event.timeNs - timeline.span.startNs;
        const Tick before = use.lastTick();
        if (event.hasFailed)
            use.failures.push_back({ledger.addTick(timeNs), double(event.bytes), stack});
        else if (event.bytes > 0)
            ledger.allocate(timeNs, event.address, event.bytes, stack);
        else
            ledger.release(timeNs, event.address, (*stacks)[stack].stage);
        const double allocatedBytes = hasTotals && event.allocatedBytes != MemoryEvent::unknown
                                          ? double(event.allocatedBytes)
                                          : use.levels[before].allocatedBytes + changeOf(event);
        use.levels.back().allocatedBytes = allocatedBytes;
        use.levels.back().reservedBytes = double(std::max<qint64>(event.reservedBytes, 0));
        // The ledger made up a release that the file lacks.
        if (use.lastTick() > before + 1) {
            use.levels[before + 1].allocatedBytes = std::max(allocatedBytes - changeOf(event), 0.0);
            use.levels[before + 1].reservedBytes = use.levels[before].reservedBytes;
        }
        if (const int layer = (*stacks)[stack].layer; layer >= 0) {
            layers[layer].allocatedBytes += std::max(changeOf(event), 0.0);
            layers[layer].keptBytes += changeOf(event);
        }
    }
    return use;
}

std::optional<std::vector<Memory::Tick>> ticksBefore(const std::vector<Step> &steps,
                                                     const Memory::Use &use, qint64 startNs)
{
    if (steps.empty())
        return std::nullopt;
    std::vector<Memory::Tick> ticks;
    for (const Step &step : steps) {
        // A serving engine's steps differ, and its cache grows by right.
        if (step.kind != StepKind::Plain)
            return std::vector<Memory::Tick>();
        const auto next = std::ranges::lower_bound(std::span(use.levels).subspan(1),
                                                   step.onHost.startNs - startNs, {},
                                                   &Memory::Use::Level::timeNs);
        ticks.push_back(Memory::Tick(std::to_address(next) - use.levels.data() - 1));
    }
    return ticks;
}

} // namespace

void summariseMemory(const TraceDraft &draft, const std::vector<Step> &steps, int iterations,
                     Run &run)
{
    std::vector<LayerMemory> ofFirst;
    for (const TraceDraft::Memory &device : draft.memory) {
        std::vector<LayerMemory> layers(run.layers.size());
        Memory::Use use = memoryUseOf(device, draft.timeline, layers);
        use.analyse(ticksBefore(steps, use, draft.timeline.span.startNs));
        if (Memory::addTo(run, std::move(use)) == 0)
            ofFirst = std::move(layers);
    }
    // The host's memory says nothing of how much a run on the GPU needs.
    if (run.memory.empty()
        || (run.memory.front()->device == u"cpu" && !draft.timeline.gpus().isEmpty()))
        return;
    run.peakBytes = run.memory.front()->knownPeakBytes();
    for (size_t layer = 0; layer < ofFirst.size(); ++layer) {
        run.layers[layer].allocatedBytes = ofFirst[layer].allocatedBytes / iterations;
        run.layers[layer].keptBytes = ofFirst[layer].keptBytes / iterations;
    }
}

} // namespace Layerscope
