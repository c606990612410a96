#pragma once

#include "blocks.h"
#include "cellreader.h"
#include "parserplugin.h"

#include <deque>

namespace Layerscope::Csv {

// Turns the rows under a header into runs and layers.
class SheetReader
{
public:
    SheetReader(Input &input, ProfileBuilder &builder, Mapping mapping);
    void read();

private:
    QString cell(const Row &row, const QString &key) const
    {
        return m_cells.text(row, m_cells.columnOf(key));
    }
    std::optional<double> number(const Row &row, const QString &key)
    {
        return m_cells.number(row, m_cells.columnOf(key));
    }

    void readFirstRows();
    std::optional<Row> nextDataRow();

    bool holdsData(const Row &row);
    QChar chooseDecimalMark(const std::vector<Row> &rows);
    bool lacksItsRun(const Row &row) const;
    void addRow(const Row &row);
    std::optional<double> batchTime(const Row &row, const SweepColumn &column, double batch);
    void addSweepRow(const Row &row);
    Run &runFor(const Row &row, const QString &runtime = {});
    void describe(Run &run, const Row &row);
    void finishRuns();

    Input &m_input;
    ProfileBuilder &m_builder;
    Mapping m_mapping;
    LineReader m_lines;
    CellReader m_cells;
    bool m_isOwn;
    qsizetype m_nameColumn;
    qsizetype m_kindColumn;
    BlockFinder m_blocks;
    std::deque<qint64> m_laterHeaderLines; // Those that the added rows have not passed yet.
    QString m_table = "1"; // The number of the last header that they have passed.
    QList<qsizetype> m_runColumns;
    QHash<QStringList, Run *> m_runs;
    QList<Run *> m_runsInOrder;
    bool m_mayHaveTotals = false;
};

} // namespace Layerscope::Csv
