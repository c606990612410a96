#include "tracecolors.h"

#include "colors.h"
#include "steps.h"
#include "tr.h"

namespace Layerscope {
namespace {

constexpr QRgb idleRed = 0xCC3311;
constexpr QRgb unknownGrey = 0xBBBBBB;

} // namespace

QColor kernelColor(KernelCategory category)
{
    // From the palettes of Paul Tol and of Okabe and Ito.
    constexpr std::array<QRgb, 11> colors = {0x0072B2, 0x5B4FB0, 0x117733, 0x44AA99,
                                             0x999933, 0x88CCEE, 0xCC79A7, 0x882255,
                                             0xE69F00, 0xDDCC77, 0x8C8C8C};
    return colors[size_t(category)];
}

QColor idleColor(IdleCause cause)
{
    if (cause == IdleCause::Unrecorded)
        return unknownGrey;
    return cause < IdleCause::AfterLaunch ? idleRed : 0xE8A08E;
}

QColor eventColor(const EventLabel &label)
{
    switch (label.kind) {
    case EventKind::Kernel:
    case EventKind::Copy: return kernelColor(label.category);
    case EventKind::Idle: return idleColor(label.cause);
    case EventKind::DataLoading: return 0xEE8866;
    case EventKind::Compiling: return 0xFFAABB;
    case EventKind::Synchronising: return 0xBB5566;
    case EventKind::Allocating: return 0xAAAA00;
    case EventKind::ApiCall: return 0xBBCC33;
    case EventKind::Operator: return 0x9DB8D9;
    case EventKind::Range: return 0xC9CDD3;
    case EventKind::Python: return 0xCCDDAA;
    case EventKind::Sample: break;
    }
    return 0x44AA99;
}

bool hasColorOfItsName(const EventLabel &label)
{
    return label.kind == EventKind::Operator || label.kind == EventKind::Range
           || label.kind == EventKind::Python;
}

QColor eventColorByName(const EventLabel &label)
{
    // Steps and the instances of a module differ only in their numbers.
    const quint16 hash = qChecksum(
        (label.kind == EventKind::Range ? withoutNumbers(label.name) : label.name).toUtf8());
    if (label.isGpuWork())
        return mixed(eventColor(label), Qt::white, hash % 4 * 0.11);
    if (!hasColorOfItsName(label))
        return eventColor(label);
    // Reds stay with waiting.
    const float hue = (35 + float(hash % 19) * 15.5F) / 360;
    return QColor::fromHslF(hue, label.kind == EventKind::Operator ? 0.48F : 0.26F,
                            hash / 19 % 2 == 0 ? 0.7F : 0.8F);
}

const QList<SplitPart> &splitParts()
{
    static const QList<SplitPart> parts = {
        {"compute_s", Tr::tr("Compute"), Tr::tr("While any kernel computes"),
         kernelColor(KernelCategory::Matmul), [](const Split &split) { return split.computeS; }},
        {"exposed_communication_s", Tr::tr("Communication"),
         Tr::tr("Communication that is not overlapped with compute"),
         kernelColor(KernelCategory::Communication),
         [](const Split &split) { return split.communicationS; }},
        {"exposed_copy_s", Tr::tr("Copies"), Tr::tr("Copies and fills while no kernel runs"),
         kernelColor(KernelCategory::Copy), [](const Split &split) { return split.copyS; }},
        {"idle_s", Tr::tr("Idle"), Tr::tr("While nothing runs on any stream"), idleRed,
         [](const Split &split) { return split.idleS(); }},
        {"unknown_s", Tr::tr("Unknown"),
         Tr::tr("After the launch of kernels that the profiler lost"), unknownGrey,
         [](const Split &split) { return split.unknownS(); }},
    };
    return parts;
}

} // namespace Layerscope
