#pragma once

#include "eventlabel.h"
#include "timelineevent.h"

#include <span>

namespace Layerscope {

struct TraceDraft;

enum class LaneId : int {};

// What ties an event to others. 0 stands for none.
struct EventIds
{
    quint32 correlation = 0; // Shared by a call of the GPU's API and the work that it launches.
    quint32 operatorId = 0; // Shared by an operator and its GPU work. It serves without a launch.
    quint32 sequence = 0; // Shared by an operator and its node in the backward pass.
    quint32 line = 0; // In the file.
};

// A call of the GPU's API that waits for work, or makes a stream do so.
struct Wait
{
    quint32 correlation = 0;
    std::optional<LaneId> waitingStream; // Nothing if the host waits.
    std::optional<LaneId> awaitedStream; // Nothing for all streams.
    quint32 recordCorrelation = 0; // Of the call that recorded the event that it waits for.
};

// The first call of a layer.
struct LayerCall
{
    std::span<const TimelineEvent> events; // The operator or kernel, and the events inside it.
    bool isKernel = false; // It is GPU work without an operator.
    QString module; // The innermost around it.
    quint32 moduleCall = 0; // Tells the calls of one module apart.
    QString longestKernel;
    bool changesShapes = false; // Other calls of the layer compute something else.
    bool isOptimizer = false;
    int position =
        -1; // Among the run's layers; -1 if it is of a capture or of another kind of step.
};

// What a parser knows about its trace beyond the events. Everything is optional.
struct TraceFacts
{
    // Adds what the arguments mean, such as tensors and a workload. A measured cost is that of one
    // call.
    std::function<void(const LayerCall &, Layer &)> describeLayer;
    std::function<bool(quint32 label, quint32 otherLabel)> computeTheSame;
    qint64 clockBaseNs = 0; // Added to the times, it gives those of the machine's clock.
    bool marksStateTotal =
        false; // Without a GPU, a step's range is the sum of its layers and overhead.
    bool isCutOff = false;
    bool tracesPython = false;
};

// What a parser of a trace fills for each process, and hands to ParseContext::addTrace(). Events
// may come in any order.
class TraceBuilder
{
public:
    TraceBuilder();
    TraceBuilder(TraceBuilder &&) noexcept;
    TraceBuilder &operator=(TraceBuilder &&) noexcept;
    ~TraceBuilder();

    // Labels are numbered from 0, in the order of these calls.
    quint32 addLabel(EventLabel label);
    LaneId addThread(const QString &name);
    // For the interpreter's frames on the thread of that name.
    LaneId addPythonThread(const QString &name);
    LaneId addCounter(const QString &name);
    // The same arguments give the same lane. A title replaces the usual "GPU 0 stream 7".
    LaneId stream(const QString &gpu, const QString &stream, const QString &title = {});
    // For that many more.
    void reserve(LaneId lane, size_t events);

    void add(LaneId lane, quint32 label, TimeSpan span, const EventIds &ids = {});
    // A counter keeps each value until its next.
    void addSample(LaneId lane, qint64 timeNs, double value, quint32 line = 0);
    void addWait(const Wait &wait);
    // When a thread made the node that replayed work has as its `graphNode`, or that node's
    // original.
    void addGraphNode(qint64 id, LaneId thread, qint64 madeNs);
    // A step that is marked around its work on the device, and not around the launches.
    void addDeviceStep(const QString &name, TimeSpan span);
    void addMemory(const QString &device, std::optional<double> capacityBytes,
                   std::vector<MemoryEvent> events);

    TraceFacts &facts();
    TraceDraft takeDraft() &&;

private:
    std::unique_ptr<TraceDraft> m_draft;
};

} // namespace Layerscope
