#include "eventlabel.h"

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

EventKind kindOfApiCall(const QString &name)
{
    // A copy that is not asynchronous waits for the GPU.
    static const QRegularExpression waits("Synchronize|Memcpy(?!.*Async)");
    static const QRegularExpression allocates("Malloc|Alloc|Free|MemCreate|MemMap|HostRegister");
    static const QRegularExpression compiles(
        "ModuleLoad|LibraryLoad|GraphInstantiate|^nvrtc|^hiprtc");
    if (name.contains(waits))
        return EventKind::Synchronising;
    if (name.contains(allocates))
        return EventKind::Allocating;
    return name.contains(compiles) ? EventKind::Compiling : EventKind::ApiCall;
}

bool startsKernels(const QString &apiCall)
{
    return apiCall.contains(u"Launch") && !apiCall.contains(u"LaunchHostFunc");
}

} // namespace Layerscope
