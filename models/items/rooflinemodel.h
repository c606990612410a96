#pragma once

#include "figures.h"
#include "tablemodel.h"

namespace Layerscope {

// The layers that have a time, FLOPs and bytes, against their device's roofs.
class RooflineModel : public TableModel
{
    Q_OBJECT

public:
    struct Point
    {
        int run = 0;
        int layer = 0;
        Figures figures;
    };

    using TableModel::TableModel;

    void setRuns(const RunViews &runs);
    // Those that have points.
    const RunViews &runs() const { return m_runs; }
    const std::vector<Point> &points() const { return m_points; }
    const Layer &layerOf(int row) const
    {
        return m_runs[m_points[row].run].layers()[m_points[row].layer];
    }

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Caption makeCaption() const;
    QString headline() const;
    QString aboveRoofNotice() const;

    RunViews m_runs;
    std::vector<Point> m_points;
};

} // namespace Layerscope
