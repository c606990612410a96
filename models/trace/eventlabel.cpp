#include "eventlabel.h"

#include "collectives.h"
#include "servingmarks.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {

QString idleCauseKey(IdleCause cause)
{
    static const QStringList keys = {"data-loading",   "compiling", "synchronising", "allocating",
                                     "operators",      "python",    "after-launch",  "queued",
                                     "launch-unknown", "unrecorded"};
    return keys[qsizetype(cause)];
}

QString idleCauseText(IdleCause cause)
{
    switch (cause) {
    case IdleCause::DataLoading: return Tr::tr("while the host loads data");
    case IdleCause::Compiling: return Tr::tr("while the host compiles");
    case IdleCause::Synchronising: return Tr::tr("while the host synchronises");
    case IdleCause::Allocating: return Tr::tr("while the host allocates memory");
    case IdleCause::Operators: return Tr::tr("while the host runs operators");
    case IdleCause::Python: return Tr::tr("while the host runs Python or untraced code");
    case IdleCause::AfterLaunch: return Tr::tr("between a launch and its kernel");
    case IdleCause::Queued: return Tr::tr("between kernels that were already queued");
    case IdleCause::LaunchUnknown: return Tr::tr("before work whose launch was not recorded");
    case IdleCause::Unrecorded: break;
    }
    return Tr::tr("or busy with kernels that the profiler lost");
}

EventLabel labelOfStep(const QString &name)
{
    return {.name = name, .step = StepMarking::Step};
}

EventLabel labelOfRange(const QString &name)
{
    static const QRegularExpression loads(
        R"(^enumerate\(Data|data.?load|load.?(data|batch)|(get|next).?batch)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression compiles(
        R"(dynamo_timed|^_compile\b|_compile$|^compile_fx|CachingAutotuner)");
    if (servingMarkOf(name))
        return {.name = name, .step = StepMarking::Iteration};
    if (capturedSizeOf(name))
        return {name};
    EventLabel label{.name = name,
                     .nesting = Nesting::Range,
                     .isBackward = name.compare(u"backward", Qt::CaseInsensitive) == 0,
                     .isOptimizer = name.startsWith(u"Optimizer.")};
    if (const QString plain = withoutNumbers(name); namesAStep(plain))
        label.pathName = plain;
    if (name.contains(loads))
        label.kind = EventKind::DataLoading;
    else if (name.contains(compiles))
        label.kind = EventKind::Compiling;
    return label;
}

EventLabel labelOfOperator(const QString &name)
{
    return {.name = name, .kind = EventKind::Operator, .nesting = Nesting::Operator};
}

EventLabel labelOfApiCall(const QString &name)
{
    // A copy that is not asynchronous waits for the GPU.
    static const QRegularExpression waits("Synchronize|Memcpy(?!.*Async)");
    static const QRegularExpression allocates("Malloc|Alloc|Free|MemCreate|MemMap|HostRegister");
    static const QRegularExpression compiles(
        "ModuleLoad|LibraryLoad|GraphInstantiate|^nvrtc|^hiprtc");
    EventLabel label{.name = name,
                     .kind = EventKind::ApiCall,
                     .isApiCall = true,
                     .startsKernels =
                         name.contains(u"Launch") && !name.contains(u"LaunchHostFunc")};
    if (name.contains(waits))
        label.kind = EventKind::Synchronising;
    else if (name.contains(allocates))
        label.kind = EventKind::Allocating;
    else if (name.contains(compiles))
        label.kind = EventKind::Compiling;
    return label;
}

EventLabel labelOfKernel(const QString &name, const QString &launchedBy, const LaunchShape &shape)
{
    EventLabel label{.name = name,
                     .kind = EventKind::Kernel,
                     .category = categoryOfKernel(categoryOfKernel(name), launchedBy),
                     .launchedBy = launchedBy,
                     .shape = shape};
    if (label.category == KernelCategory::Communication)
        label.collective = CollectiveShape{collectiveName(name)};
    return label;
}

EventLabel labelOfCopy(const QString &name, const QString &launchedBy)
{
    return {.name = name,
            .kind = EventKind::Copy,
            .category = KernelCategory::Copy,
            .launchedBy = launchedBy};
}

Layer layerOfKernel(const EventLabel &label)
{
    Layer layer{.name = label.name,
                .type = '(' + categoryKey(label.category) + ')',
                .role = Role::Generated};
    if (label.category == KernelCategory::Copy)
        layer.role = Role::Conversion;
    else if (label.category == KernelCategory::Communication)
        layer.role = Role::Collective;
    layer.arithmetic = arithmeticOfKernel(label.name);
    return layer;
}

} // namespace Layerscope
