#pragma once

#include "scaling.h"
#include "tablemodel.h"

namespace Layerscope {

// Time against batch size: a row for each batch of each series.
class ScalingModel : public TableModel
{
    Q_OBJECT

public:
    struct Query
    {
        RunViews runs;
        std::optional<double> budgetS;
        // If there are layers, only their time counts, not the whole run's.
        RunView layersRun;
        QList<int> layers;
    };

    struct Line
    {
        Series series;
        Curve curve;
        std::optional<Fit> fit;
        std::optional<ScalingPoint> best;
    };

    using TableModel::TableModel;

    void setQuery(const Query &query);
    const Query &query() const { return m_query; }
    const QList<Line> &lines() const { return m_lines; }
    // The answer for one series: its best batch and its fit.
    QString describe(const Line &line) const;

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Caption makeCaption() const;
    const Line &lineOf(int row) const { return m_lines[m_rows[row].first]; }
    const ScalingPoint &pointOf(int row) const { return lineOf(row).curve[m_rows[row].second]; }

    Query m_query;
    QList<Line> m_lines;
    QList<std::pair<qsizetype, qsizetype>> m_rows; // Line and point.
};

} // namespace Layerscope
