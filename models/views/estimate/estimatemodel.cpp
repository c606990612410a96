#include "estimatemodel.h"

#include "forecastparts.h"
#include "matching.h"
#include "notices.h"

namespace Layerscope {

EstimateModel::EstimateModel(Estimate estimate, std::optional<Forecast> forecast, Rows rows)
    : m_estimate(std::move(estimate))
    , m_forecast(std::move(forecast))
{
    for (int index = 0; index < int(m_estimate.rows.size()) && !m_estimate.devices.isEmpty();
         ++index) {
        if (rows == Rows::All || !m_estimate.rows[index].isCommon)
            m_rows += index;
    }
    std::ranges::stable_sort(m_rows, std::greater(), [&](int index) {
        const Estimate::Row &row = m_estimate.rows[index];
        return std::tuple(row.isCommon, std::ranges::max(row.timesS), row.flops);
    });
    setTable({makeCaption(), makeColumns(), int(m_rows.size())});
}

QList<Column> EstimateModel::makeColumns() const
{
    QList<Column> columns = {
        {"name", tr("Workload"), Unit::None,
         tr("What is looked up; a bare type if the workload is not known"),
         [this](int row) { return estimateRow(row).name; }},
        {"count", tr("Layers"), Unit::Count, tr("How often the network has it"),
         [this](int row) { return qint64(estimateRow(row).layers.size()); }},
        {"flops", tr("FLOPs"), Unit::Flops, tr("Of all these layers"),
         [this](int row) { return estimateRow(row).flops; }},
    };
    for (qsizetype device = 0; device < m_estimate.devices.size(); ++device) {
        const QString &label = m_estimate.devices[device].label;
        columns += Column{
            "time_s:" + label, label, Unit::Seconds,
            tr("Best time on %1, times the number of layers; blank if not covered").arg(label),
            [this, device](int row) {
                return Cell(estimateRow(row).timesS[device]).marked(Emphasis::Inferred);
            }};
    }
    return m_forecast ? columns + forecastWorkloadColumns(m_estimate, *m_forecast, m_rows)
                      : columns;
}

QString EstimateModel::headline() const
{
    if (!m_estimate.network.run || m_estimate.devices.isEmpty())
        return m_estimate.network.run ? tr("Pick a device for the roofline’s bound, or open a "
                                           "catalog such as a tuning log for an estimate.")
                                      : tr("An estimate needs a network or model, and a catalog "
                                           "such as a tuning log.");
    if (m_forecast)
        return forecastHeadline(m_estimate, *m_forecast);
    const auto &devices = m_estimate.devices;
    const Estimate::Device &widest =
        *std::ranges::max_element(devices, {}, &Estimate::Device::layersCovered);
    if (!widest.timeS)
        return tr("No catalog has any workload of this network, at its batch and data type.");
    if (std::ranges::none_of(devices, &Estimate::Device::isWellCovered))
        return tr("Too little of this network is covered for an estimate: at best %1, on %2.")
            .arg(describeCoverage(m_estimate, widest), widest.label);
    if (!m_estimate.winner) {
        const Estimate::Device &shown =
            widest.isWellCovered ? widest
                                 : *std::ranges::find_if(devices, &Estimate::Device::isWellCovered);
        return tr("Estimated %1 on %2, which covers %3.")
            .arg(formatTime(*shown.timeS), shown.label, describeCoverage(m_estimate, shown));
    }

    const Estimate::Device &winner = devices[*m_estimate.winner];
    const Estimate::Device &next =
        *std::ranges::min_element(devices, {}, [&](const Estimate::Device &device) {
            return std::pair(&device == &winner || !device.commonTimeS, device.commonTimeS);
        });
    QString text = tr("%1 is fastest: an estimated %2 for the %3 of %4 layers that every ranked "
                      "device covers.")
                       .arg(winner.label, formatTime(*winner.commonTimeS),
                            formatCount(m_estimate.commonLayers), formatCount(m_estimate.layers));
    if (winner.commonTimeS > 0)
        text += ' '
                + tr("That is %1 as fast as %2.")
                      .arg(formatFactor(*next.commonTimeS / *winner.commonTimeS), next.label);
    return text;
}

Caption EstimateModel::makeCaption() const
{
    Caption caption{.headline = headline()};
    if (m_estimate.rows.empty() || m_estimate.devices.isEmpty())
        return caption;
    RunViews runs = {m_estimate.network};
    QStringList unknown;
    QStringList unranked;
    for (const Estimate::Device &device : m_estimate.devices) {
        runs += device.catalog;
        if (!device.timeS)
            unknown += device.label;
        else if (!device.isRanked)
            unranked += device.label;
    }
    caption.title = tr("Estimate for %1").arg(m_estimate.network.label);
    caption.notices =
        m_forecast ? forecastNotices(m_estimate, *m_forecast)
                   : QStringList{tr("The estimate has only the covered layers, each timed alone.")};
    caption.notices += m_estimate.notices;
    if (!m_forecast && !unknown.isEmpty() && unknown.size() < m_estimate.devices.size())
        caption.notices += tr("Unknown on %1: no layer is covered.").arg(listed(unknown));
    if (!m_forecast && !unranked.isEmpty())
        caption.notices += tr("Too few layers are covered to rank %1.").arg(listed(unranked));
    caption.notices += sourceNotices(runs);
    caption.sources = sourceFiles(runs);
    return caption;
}

LayerSet EstimateModel::layersOf(int row) const
{
    return {m_estimate.network.id, estimateRow(row).layers};
}

QList<int> EstimateModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    if (m_rows.isEmpty())
        return {};
    return rowsWithLayers(int(m_rows.size()), correspondingLayers(run, layers, m_estimate.network),
                          [this](int row) { return estimateRow(row).layers; });
}

Record EstimateModel::content() const
{
    QVariantList rows;
    for (const int row : orderedRows()) {
        QVariantList times;
        for (const auto &timeS : estimateRow(row).timesS)
            times += Cell(timeS).value;
        Record record = rowRecord(row).first(3) << Field("times_s", times);
        if (m_forecast) {
            QVariantList predicted;
            for (const Estimate::Device &device : m_estimate.devices)
                predicted += cell(row, "predicted_s:" + device.label).value;
            record += Field("predicted_times_s", predicted);
        }
        rows += toVariant(record);
    }
    return EstimateTotalsModel(m_estimate, m_forecast, caption()).content()
           << Field("workloads", rows);
}

EstimateTotalsModel::EstimateTotalsModel(Estimate estimate, std::optional<Forecast> forecast,
                                         const Caption &caption)
    : m_estimate(std::move(estimate))
    , m_forecast(std::move(forecast))
{
    QList<Column> columns = makeColumns();
    if (m_forecast)
        columns += forecastTotalColumns(m_estimate, *m_forecast);
    setTable({caption, columns, m_estimate.network.run ? int(m_estimate.devices.size()) : 0});
}

QList<Column> EstimateTotalsModel::makeColumns() const
{
    const auto device = [this](int row) -> const Estimate::Device & {
        return m_estimate.devices[row];
    };
    const bool coverageDiffers = std::ranges::any_of(
        m_estimate.devices, [](const auto &one) { return one.timeS != one.commonTimeS; });
    return {
        {"label", tr("Device"), Unit::None, tr("The fastest on the common layers is bold"),
         [=, this](int row) {
             return Cell(device(row).label).marked(Emphasis::Best, winner() == row);
         }},
        {"device",
         tr("Device"),
         Unit::None,
         {},
         [=](int row) { return device(row).catalog.conditions[Condition::Device]; },
         Visibility::FilesOnly},
        {"time_s", m_forecast ? tr("Measured") : tr("Estimate"), Unit::Seconds,
         tr("Of the layers that this device covers"),
         [=, this](int row) {
             if (m_forecast)
                 return Cell(device(row).timeS);
             if (device(row).isWellCovered)
                 return Cell(device(row).timeS).marked(Emphasis::Inferred);
             return Cell(device(row).timeS)
                 .shownAs(device(row).timeS ? tr("too little covered") : tr("unknown"));
         }},
        {"layers_covered", m_forecast ? tr("Covered") : tr("Layers covered"), Unit::Count,
         tr("Layers with an exact match in the catalog"),
         [=](int row) { return device(row).layersCovered; }},
        {"layers", tr("Of"), Unit::Count, tr("Layers of the network"),
         [this](int) { return m_estimate.layers; }, shownIf(!m_forecast)},
        {"flops_covered_share", tr("FLOPs covered"), Unit::Share,
         tr("Of the network’s known FLOPs"),
         [=, this](int row) {
             return m_estimate.flops > 0 ? Cell(device(row).flopsCovered / *m_estimate.flops)
                                         : Cell();
         },
         shownIf(!m_forecast)},
        {"common_time_s", tr("On %1 common").arg(m_estimate.commonLayers), Unit::Seconds,
         tr("Of the layers that every ranked device covers"),
         [=](int row) { return Cell(device(row).commonTimeS).marked(Emphasis::Inferred); },
         shownIf(coverageDiffers && !m_forecast)},
    };
}

Record EstimateTotalsModel::content() const
{
    QVariantList estimates;
    for (int device = 0; device < rowCount(); ++device) {
        QStringList uncovered;
        for (const Estimate::Row &row : m_estimate.rows) {
            for (const int layer : row.timesS[device] ? QList<int>() : row.layers)
                uncovered += m_estimate.network.layers()[layer].name;
        }
        estimates += toVariant(rowRecord(device) << Field("uncovered", uncovered));
    }
    return {{"network", orNull(m_estimate.network.label)},
            {"common_layers", m_estimate.commonLayers},
            {"winner", winner() ? QVariant(m_estimate.devices[*winner()].label) : QVariant()},
            {"estimates", estimates}};
}

} // namespace Layerscope
