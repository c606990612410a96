#include "roofline.h"

#include "notices.h"
#include "operatorkinds.h"
#include "quantity.h"
#include "tr.h"
#include "workloadtext.h"

#include <QSet>
#include <QVarLengthArray>

#include <set>

namespace Layerscope {
namespace {

// The best first. A device that lacks a rate does the work at the next.
QVarLengthArray<Peak, 3> fittingRoofs(const RunView &run, const Layer &layer)
{
    using enum Peak;
    const QString type = layer.workload ? DataTypes(run.dataTypesOf(*layer.workload)).input
                                        : layer.measured->dataType;
    const double width = bytesPerElement(type).value_or(4);
    if (type == u"float64")
        return {};
    // No peak is kept for float16 without tensor cores.
    if (!layer.workload && width < 4 && layer.arithmetic == Arithmetic::Plain)
        return {};
    // Tensor cores serve only matrix work.
    if (layer.workload && !isMatrixWork(layer.workload->geometry.op))
        return {Fp32};
    if (width < 1)
        return {};
    if (width == 1 && type.startsWith(u"float"))
        return {Fp8};
    if (width == 1)
        return {Int8, Fp32};
    if (width > 2 && layer.arithmetic == Arithmetic::Plain)
        return {Fp32};
    if (width > 2)
        return {Tf32, Fp32};
    // PyTorch sums float16 in float32 unless it is told otherwise.
    const bool accumulatesInFp32 = type == u"bfloat16"
                                   || layer.arithmetic == Arithmetic::Fp32Accumulate
                                   || (layer.arithmetic != Arithmetic::Fp16Accumulate
                                       && run.conditions[Condition::Runtime] == u"PyTorch");
    if (accumulatesInFp32)
        return {Bf16, Fp16, Fp32};
    return {Fp16, Fp32};
}

} // namespace

std::optional<Peak> computeRoofOf(const RunView &run, const Layer &layer)
{
    if (!run.peaks || !(layer.workload || (layer.measured && layer.measured->flops > 0)))
        return std::nullopt;
    for (const Peak roof : fittingRoofs(run, layer)) {
        if ((*run.peaks)[roof])
            return roof;
    }
    return std::nullopt;
}

void placeUnderRoof(Figures &figures, const RunView &run, const Layer &layer)
{
    const auto roof = computeRoofOf(run, layer);
    if (!roof || !(*run.peaks)[Peak::Bandwidth] || figures.ratedBytes == 0)
        return;
    const double computeS = figures.ratedFlops / *(*run.peaks)[*roof];
    const double memoryS = figures.ratedBytes / *(*run.peaks)[Peak::Bandwidth];
    figures.roofedTimeS = figures.ratedTimeS;
    figures.leastTimeS = std::max(computeS, memoryS);
    figures.savingS = std::max(figures.roofedTimeS - figures.leastTimeS, 0.0);
    figures.memoryBoundS = memoryS > computeS ? figures.roofedTimeS : 0;
}

QList<Peak> roofsInUse(const RunView &run)
{
    if (!run.peaks)
        return {};
    std::set<Peak> roofs;
    for (const Layer &layer : run.layers()) {
        if (const auto roof = layer.timeS ? computeRoofOf(run, layer) : std::nullopt)
            roofs.insert(*roof);
    }
    return {roofs.begin(), roofs.end()};
}

QString reasonForExceeding(const Layer &layer, const Figures &figures)
{
    const auto mentionsWinograd = [](const QString &text) {
        return text.contains(u"winograd", Qt::CaseInsensitive);
    };
    if (mentionsWinograd(layer.type)
        || std::ranges::any_of(layer.details, mentionsWinograd, &Detail::value))
        return Tr::tr("Winograd does fewer multiplications than the nominal count");
    if (figures.memoryBoundS > 0)
        return Tr::tr("its data may stay in a cache, or not all be read");
    if (figures.shareOfRoof() > farAboveRoof)
        return Tr::tr("no clock explains that, so its FLOPs, data type or device are probably not "
                      "those assumed");
    return Tr::tr("it may use a faster algorithm, data type or clock than assumed");
}

QString aboveRoofNotice(const RunView &run, double leastShare)
{
    if (!run.peaks)
        return {};
    int count = 0;
    const Layer *furthest = nullptr;
    Figures most;
    for (const Layer &layer : run.layers()) {
        if (!layer.workload && !layer.measured)
            continue;
        const Figures figures = figuresOf(run, layer);
        count += figures.shareOfRoof() > leastShare ? 1 : 0;
        if (figures.shareOfRoof() > most.shareOfRoof()) {
            furthest = &layer;
            most = figures;
        }
    }
    if (count == 0 || !furthest)
        return {};
    return Tr::tr("The roof is exceeded by %1. The highest, %2, reaches %3 (%4): %5.")
        .arg(Tr::tr("%Ln layer(s)", nullptr, count), shortened(furthest->name, 50),
             formatQuantity(*most.flopsPerSecond(), Unit::FlopsPerSecond),
             formatQuantity(*most.shareOfRoof(), Unit::Share), reasonForExceeding(*furthest, most));
}

QStringList roofNotices(const RunViews &runs)
{
    QStringList notices;
    QStringList unknown;
    for (const RunView &run : runs) {
        QStringList roofs;
        for (const Peak roof : roofsInUse(run))
            roofs += peakName(roof) + ' '
                     + formatRoundQuantity(*(*run.peaks)[roof], Unit::FlopsPerSecond);
        if (!run.possibleDevices.isEmpty()) {
            notices += Tr::tr("Several devices report the name “%1”, so there is no roof until you "
                              "set the device to one of them: %2.")
                           .arg(run.deviceLabel(), run.possibleDevices.join(", "));
            continue;
        }
        if (roofs.isEmpty() || !(*run.peaks)[Peak::Bandwidth]) {
            unknown += run.deviceLabel();
            continue;
        }
        roofs += formatRoundQuantity(*(*run.peaks)[Peak::Bandwidth], Unit::Bytes) + "/s";
        const QString source = run.peaks->isUsers
                                   ? Tr::tr("set by you")
                                   : Tr::tr("nominal, of the %1").arg(run.peaks->name);
        notices += Tr::tr("Roofs assumed for %1 (%2): %3.")
                       .arg(run.deviceLabel(), source, roofs.join(", "));
        if (run.conditions[Condition::Precision].isEmpty()
            && std::ranges::all_of(run.layers(), [](const Layer &layer) {
                   return !layer.measured
                          && (!layer.workload || layer.workload->dataType.isEmpty());
               }))
            notices += Tr::tr("The data type is unknown, so float32 is assumed.");
    }
    notices.removeDuplicates();
    unknown.removeDuplicates();
    if (!unknown.isEmpty())
        notices +=
            Tr::tr("No peaks are known for %1, so no roof is drawn there.").arg(listed(unknown));
    return notices;
}

} // namespace Layerscope
