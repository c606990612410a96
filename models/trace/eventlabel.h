#pragma once

#include "kernelnames.h"

namespace Layerscope {

enum class EventKind : quint8 {
    // On a GPU.
    Kernel,
    Copy, // Or fill.
    Idle,
    // On the host. Where several of the first six are open, the first says what the thread does.
    DataLoading,
    Compiling,
    Synchronising,
    Allocating,
    ApiCall, // Any other call of the GPU's API, such as a launch.
    Operator,
    Range, // A module, a step, or whatever else someone marked.
    Python,
    Sample, // Of a counter.
};

// Why a GPU had nothing to do. Up to AfterLaunch, the work that it did next came too late.
enum class IdleCause : quint8 {
    DataLoading,
    Compiling,
    Synchronising,
    Allocating,
    Operators,
    Python,
    AfterLaunch,
    Queued,
    LaunchUnknown,
    Unrecorded, // Kernels were launched that the file lacks, so the GPU may have been busy.
};
constexpr size_t idleCauseCount = size_t(IdleCause::Unrecorded) + 1;

// Its spelling in CSV and JSON.
QString idleCauseKey(IdleCause cause);
// As it goes on from "the GPU is idle ...".
QString idleCauseText(IdleCause cause);

// What an event on the host means for the layers.
enum class Nesting : quint8 {
    None,
    Range, // Its name is a part of the path of the layers inside it.
    Module, // A range whose name stands for one instance in the network.
    Function, // A range that may launch kernels of its own, such as a node of the backward pass.
    CompiledRegion, // A function that is no part of the path.
    Operator, // A layer. Unless it has a layerKey, it takes in everything inside it.
    Timer, // A layer, less the timers inside it.
};

// How a range marks a step.
enum class StepMarking : quint8 {
    None,
    Step,
    Iteration, // Of a serving engine.
    BlockingCall, // It waits for its own GPU work, and the time until the next one is not its own.
    WarmUpCall, // A blocking call that is known to be cold.
};

// How a kernel was spread over the GPU. Each part is optional.
struct LaunchShape
{
    QString grid;
    QString block;
    std::optional<double> blocksPerSm;
    std::optional<double> occupancy; // The profiler's estimate; 1 is full.
};

// What ranks must agree on for their calls to be one collective. Each part is optional.
struct CollectiveShape
{
    QString name;
    QString group;
    std::optional<qint64> groupSize;
    std::optional<double> bytes;
    std::optional<qint64> peer; // The other rank, of a send or a receive.
    bool isOnHost = false;
};

// What many events have in common.
struct EventLabel
{
    QString name;
    EventKind kind = EventKind::Range;
    KernelCategory category = KernelCategory::Other; // Of GPU work.
    IdleCause cause = IdleCause::LaunchUnknown; // Of a gap: that of most of it.
    Nesting nesting = Nesting::None;
    StepMarking step = StepMarking::None;
    bool isApiCall = false;
    bool startsKernels = false; // A call without any is a loss.
    bool isBackward = false;
    bool isOptimizer = false;
    bool isCollective = false;
    bool isWholeGraph = false; // It stands for a graph's kernels, which were not recorded.
    QString pathName; // Its name in a layer's path, if that is another.
    // Events with the same layerKey are one layer. Without one, the nth call in each step is.
    QString layerKey;
    QString launchedBy; // The operator, of GPU work.
    LaunchShape shape;
    std::optional<CollectiveShape>
        collective; // Of a kernel, or of a range that says what it sends.
    std::optional<qint64> bytes; // Of a copy.
    qint64 graph = 0; // Of replayed work, as is the next; 0 for none.
    qint64 graphNode = 0;
    QString module; // Of replayed work that names it, with dots between its parts.
    QString kernel; // Of a launch that names it.
    QByteArray arguments; // A JSON object of those that its events share.

    // As the totals count them.
    bool isKernel() const { return kind == EventKind::Kernel && !isWholeGraph; }
    bool isGpuWork() const { return kind == EventKind::Kernel || kind == EventKind::Copy; }
    const QString &nameInPath() const { return pathName.isEmpty() ? name : pathName; }
    bool launchesGraph() const { return startsKernels && name.contains(u"GraphLaunch"); }
};

// These fill in what follows from the name.
EventLabel labelOfStep(const QString &name);
EventLabel labelOfRange(const QString &name);
EventLabel labelOfOperator(const QString &name);
// A function of CUDA or HIP, such as "cudaLaunchKernel".
EventLabel labelOfApiCall(const QString &name);
EventLabel labelOfKernel(const QString &name, const QString &launchedBy = {},
                         const LaunchShape &shape = {});
EventLabel labelOfCopy(const QString &name, const QString &launchedBy = {});

// The row for GPU work in a file that has no operators.
Layer layerOfKernel(const EventLabel &label);

} // namespace Layerscope
