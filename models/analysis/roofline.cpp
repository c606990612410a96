#include "roofline.h"

#include "cost.h"
#include "notices.h"
#include "quantity.h"
#include "tr.h"

#include <QSet>

namespace Layerscope {

std::optional<Peak> computeRoofOf(const RunView &run, const Layer &layer)
{
    if (!run.peaks || !layer.workload)
        return std::nullopt;
    // Tensor cores serve only matrix work. Libraries use them for float32 too, as TF32.
    const QString type = run.dataTypesOf(*layer.workload).section(u'>', 0, 0);
    Peak wanted = Peak::Fp32;
    if (isMatrixWork(layer.workload->geometry.op)) {
        const double width = bytesPerElement(type).value_or(4);
        wanted = width <= 1 ? Peak::Int8 : width == 2 ? Peak::Fp16 : Peak::Tf32;
    }
    if (type == u"float64")
        return std::nullopt;
    if ((*run.peaks)[wanted])
        return wanted;
    return (*run.peaks)[Peak::Fp32] ? std::optional(Peak::Fp32) : std::nullopt;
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
    QList<Peak> roofs;
    QSet<const Workload *> seen;
    if (!run.peaks)
        return roofs;
    for (const Layer &layer : run.layers()) {
        if (!layer.timeS || seen.contains(layer.workload.get()))
            continue;
        seen.insert(layer.workload.get());
        if (const auto roof = computeRoofOf(run, layer); roof && !roofs.contains(*roof))
            roofs += *roof;
    }
    std::ranges::sort(roofs);
    return roofs;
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
    return Tr::tr("it may use a faster algorithm, data type or clock than assumed");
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
                   return !layer.workload || layer.workload->dataType.isEmpty();
               }))
            notices += Tr::tr("The data type is unknown, and taken as float32.");
    }
    unknown.removeDuplicates();
    if (!unknown.isEmpty())
        notices +=
            Tr::tr("No peaks are known for %1, so no roof is drawn there.").arg(listed(unknown));
    return notices;
}

} // namespace Layerscope
