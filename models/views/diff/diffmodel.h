#pragma once

#include "diff.h"
#include "tablemodel.h"

namespace Layerscope {

// A row for each layer of two runs, with the time that it lost or gained.
class DiffModel : public TableModel
{
    Q_OBJECT

public:
    // By size, the rows that did not change beyond their noise are folded into one.
    enum class Order { LargestChangeFirst, MostLostFirst };

    // Beyond `mostRows`, the smallest changes share one last row, so that the rows still add up.
    explicit DiffModel(Diff diff, Order order = Order::MostLostFirst,
                       qsizetype mostRows = std::numeric_limits<qsizetype>::max());
    const Diff &diff() const { return m_diff; }
    const Diff::Change &change(int row) const { return m_diff.changes[row]; }
    QString nameOf(const Diff::Change &change) const; // As it is shown.

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;
    bool isFoldRow(int row) const override { return row == m_foldRow; }

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    Caption makeCaption() const;
    QString headline() const;
    QString describeLayers() const;
    QStringList rowNotices() const;
    Cell statusOf(int row) const;
    QString dataTypeChangeOf(int row) const;

    Diff m_diff;
    int m_foldRow = -1;
};

// "+1.500 ms", "-52.1%"
QString formatChange(double value, Unit unit);

} // namespace Layerscope
