#pragma once

#include "forecast.h"
#include "tablemodel.h"

namespace Layerscope {

// An estimate's rows: each workload of the network, with its time on each device.
class EstimateModel : public TableModel
{
    Q_OBJECT

public:
    enum class Rows { All, Uncovered };

    // Without a network or catalogs, the caption says what is missing.
    explicit EstimateModel(Estimate estimate, std::optional<Forecast> forecast = {},
                           Rows rows = Rows::All);
    const Estimate &estimate() const { return m_estimate; }
    const Estimate::Row &estimateRow(int row) const { return m_estimate.rows[m_rows[row]]; }

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Caption makeCaption() const;
    QString headline() const;

    const Estimate m_estimate;
    const std::optional<Forecast> m_forecast;
    QList<int> m_rows; // Into m_estimate.rows.
};

// An estimate's totals: a row per device, with its coverage.
class EstimateTotalsModel : public TableModel
{
    Q_OBJECT

public:
    EstimateTotalsModel(Estimate estimate, std::optional<Forecast> forecast,
                        const Caption &caption);
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    std::optional<int> winner() const
    {
        return m_forecast ? m_forecast->winner : m_estimate.winner;
    }

    const Estimate m_estimate;
    const std::optional<Forecast> m_forecast;
};

} // namespace Layerscope
