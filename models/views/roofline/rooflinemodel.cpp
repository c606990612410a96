#include "rooflinemodel.h"

#include "notices.h"
#include "roofcolumns.h"
#include "roofline.h"

namespace Layerscope {

RooflineModel::RooflineModel(RooflineResult result)
    : m_runs(std::move(result.runs))
    , m_points(std::move(result.points))
    , m_rowWithMostToGain(
          int(std::ranges::max_element(m_points, {},
                                       [](const Point &point) { return point.figures.savingS; })
              - m_points.begin()))
{
    const bool hasRoofs = std::ranges::any_of(
        m_points, [](const Point &point) { return point.figures.savingS.has_value(); });
    setTable({.caption = makeCaption(),
              .columns = makeColumns(),
              .rows = int(m_points.size()),
              .largestFirstKey = hasRoofs ? "roof_saving_s" : "time_s"});
}

QList<Column> RooflineModel::makeColumns() const
{
    const auto figures = [this](int row) { return m_points[row].figures; };
    return QList<Column>{
               {"name", tr("Layer"), Unit::None, tr("The layer’s name"),
                [this](int row) { return layerOf(row).name; }},
               {"run", tr("Run"), Unit::None, tr("The layer’s run"),
                [this](int row) { return m_runs[m_points[row].run].label; },
                shownIf(m_runs.size() > 1)},
               {"type", tr("Type"), Unit::None, tr("The operator, as the file spells it"),
                [this](int row) { return layerOf(row).type; }, Visibility::Optional},
               {"time_s", tr("Time"), Unit::Seconds, tr("Own time per iteration"),
                [this](int row) { return layerOf(row).timeS; }},
               {"flops_per_s", tr("FLOP/s"), Unit::FlopsPerSecond, tr("FLOPs over time"),
                [=](int row) { return figures(row).flopsPerSecond(); }},
           }
           + roofColumns(figures, Visibility::Shown) + measuredColumns(figures, Visibility::Shown)
           + QList<Column>{
               {"roof", tr("Compute roof"), Unit::None,
                tr("Which of the device’s peaks was assumed"),
                [this](int row) {
                    const auto roof = computeRoofOf(m_runs[m_points[row].run], layerOf(row));
                    return roof ? peakName(*roof) : QString();
                },
                Visibility::Optional},
               {"above_roof_because", tr("Above the roof because"), Unit::None,
                tr("Why the layer can exceed its nominal roof"),
                [=, this](int row) {
                    return figures(row).shareOfRoof() > 1
                               ? reasonForExceeding(layerOf(row), figures(row))
                               : QString();
                },
                Visibility::Optional},
           };
}

QString RooflineModel::headline() const
{
    if (m_points.empty())
        return tr("A roofline needs layers that have both a time and known shapes, or measured "
                  "FLOPs and bytes.");
    Figures all;
    for (const Point &point : m_points)
        all += point.figures;
    const QString layers = tr("%Ln layer(s)", nullptr, all.layers);
    if (!all.shareOfRoof())
        return tr("These %1 achieve %2 on average.")
            .arg(layers, formatQuantity(*all.flopsPerSecond(), Unit::FlopsPerSecond));
    const Point *top = &m_points[m_rowWithMostToGain];
    const QString name = shortened(layerOf(m_rowWithMostToGain).name, 50);
    return tr("%1 has most to gain: it reaches %2 of its %3 roof, and could save %4.")
        .arg(m_runs.size() > 1 ? tr("%1 on %2").arg(name, m_runs[top->run].label) : name,
             formatQuantity(*top->figures.shareOfRoof(), Unit::Share), top->figures.bound(),
             formatTime(*top->figures.savingS));
}

Caption RooflineModel::makeCaption() const
{
    const QString runs = m_runs.size() == 1 ? m_runs.first().label : listed(shortLabels(m_runs));
    Caption caption{runs.isEmpty() ? tr("Roofline") : tr("Roofline: %1").arg(runs), headline(),
                    roofNotices(m_runs), sourceFiles(m_runs)};
    for (const RunView &run : m_runs) {
        caption.notices += trainingRateNotice(run);
        const QString above = aboveRoofNotice(run);
        caption.notices += m_runs.size() == 1 || above.isEmpty() ? above : run.label + ": " + above;
    }
    if (m_runs.size() == 1 && std::ssize(m_points) < std::ssize(m_runs.first().layers())) {
        const double ratedShare = totalOf(m_runs.first()).partlyRatedShare().value_or(1);
        const QString counts = tr("Only %1 of %2 layers have a time and known FLOPs")
                                   .arg(formatCount(std::ssize(m_points)),
                                        formatCount(std::ssize(m_runs.first().layers())));
        caption.notices += ratedShare == 1
                               ? counts + '.'
                               : tr("%1; they take %2 of the time.")
                                     .arg(counts, formatQuantity(ratedShare, Unit::Share));
    }
    caption.notices += sourceNotices(m_runs);
    return caption;
}

LayerSet RooflineModel::layersOf(int row) const
{
    return {m_runs[m_points[row].run].id, {m_points[row].layer}};
}

Record RooflineModel::content() const
{
    QVariantList devices;
    for (const RunView &run : m_runs) {
        Record device = {{"run", run.label},
                         {"peaks_of", run.peaks ? QVariant(run.peaks->name) : QVariant()},
                         {"possible_devices", run.possibleDevices}};
        for (const Peak peak : allPeaks)
            device +=
                Field(peak == Peak::Bandwidth ? "bytes_per_s" : peakName(peak).toLower() + "_per_s",
                      run.peaks ? (*run.peaks)[peak] : std::nullopt);
        devices += toVariant(device);
    }
    return {{"roofs", devices}, {"layers", rowRecords()}};
}

} // namespace Layerscope
