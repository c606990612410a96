#include "roofcolumns.h"

#include "tr.h"

namespace Layerscope {

Cell rateCell(std::optional<double> rate, Unit unit, const Figures &figures)
{
    const auto share = figures.partlyRatedShare();
    if (!rate || !share)
        return rate;
    return Cell(rate).shownAs(
        Tr::tr("%1 in %2 of the time")
            .arg(formatQuantity(*rate, unit), formatQuantity(*share, Unit::Share)));
}

QList<Column> roofColumns(const std::function<Figures(int row)> &figuresOfRow,
                          Visibility visibility)
{
    return {
        {"intensity", Tr::tr("Intensity"), Unit::Number,
         Tr::tr("FLOPs per byte that must be moved"),
         [=](int row) { return figuresOfRow(row).intensity(); }, visibility},
        {"bound", Tr::tr("Bound"), Unit::None,
         Tr::tr("Which roof is the lower one at this intensity"),
         [=](int row) { return figuresOfRow(row).bound(); }, visibility},
        {"roof_share", Tr::tr("Of roof"), Unit::Share,
         Tr::tr("Achieved FLOP/s over the nominal roof; never clamped"),
         [=](int row) {
             const Figures figures = figuresOfRow(row);
             return rateCell(figures.shareOfRoof(), Unit::Share, figures)
                 .marked(Emphasis::Inferred);
         },
         visibility},
        {"roof_saving_s", Tr::tr("Could save"), Unit::Seconds,
         Tr::tr("The time that reaching the roof would save"),
         [=](int row) { return Cell(figuresOfRow(row).savingS).marked(Emphasis::Inferred); },
         visibility},
    };
}

QList<Column> measuredColumns(const std::function<Figures(int row)> &figuresOfRow,
                              Visibility visibility)
{
    return addedLater({{"measured_flops", Tr::tr("Measured FLOPs"), Unit::Flops,
                        Tr::tr("By the device’s counters or its compiler, so not nominal"),
                        [=](int row) { return figuresOfRow(row).measuredFlops; }, visibility},
                       {"measured_bytes", Tr::tr("Measured bytes"), Unit::Bytes,
                        Tr::tr("Read from and written to the device’s memory"),
                        [=](int row) { return figuresOfRow(row).measuredBytes; }, visibility}});
}

} // namespace Layerscope
