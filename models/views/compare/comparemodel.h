#pragma once

#include "comparison.h"
#include "tablemodel.h"
#include "textfilter.h"

namespace Layerscope {

// Devices side by side: a row per workload, with a time and a ratio per run.
class CompareModel : public TableModel
{
    Q_OBJECT

public:
    // The rows that most runs share come first in each.
    enum class Order { SlowestFirst, WidestGapFirst, ByName };

    // The filter hides rows, and changes no total.
    explicit CompareModel(Comparison comparison, const TextFilter &filter = {},
                          Order order = Order::SlowestFirst);

    const Comparison &comparison() const { return m_comparison; }
    const Comparison::Row &comparisonRow(int row) const { return m_comparison.rows[m_rows[row]]; }
    // The row's name, with its batch and data type where those tell rows apart.
    QString labelOf(int row) const;

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Cell batchOf(int row) const;
    Cell dataTypeOf(int row) const;
    bool variesIn(Cell (CompareModel::*get)(int) const) const;

    const Comparison m_comparison;
    QList<int> m_rows; // Into m_comparison.rows.
    bool m_batchVaries = false;
    bool m_dataTypeVaries = false;
};

} // namespace Layerscope
