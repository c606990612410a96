#pragma once

#include "rooflineresult.h"
#include "tablemodel.h"

namespace Layerscope {

// A row for each point of a roofline.
class RooflineModel : public TableModel
{
    Q_OBJECT

public:
    using Point = RooflineResult::Point;

    explicit RooflineModel(RooflineResult result);

    const RunViews &runs() const { return m_runs; }
    const std::vector<Point> &points() const { return m_points; }
    int rowWithMostToGain() const { return m_rowWithMostToGain; }
    const Layer &layerOf(int row) const
    {
        return m_runs[m_points[row].run].layers()[m_points[row].layer];
    }

    LayerSet layersOf(int row) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Caption makeCaption() const;
    QString headline() const;

    const RunViews m_runs;
    const std::vector<Point> m_points;
    const int m_rowWithMostToGain;
};

} // namespace Layerscope
