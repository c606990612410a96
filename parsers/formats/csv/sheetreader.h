#pragma once

#include "blocks.h"
#include "layerreader.h"
#include "parserplugin.h"

#include <deque>
#include <span>

namespace Layerscope::Csv {

// Turns the rows under a header into runs and layers. Workers split the rows and draft their
// layers; whatever depends on earlier rows, and every problem, is dealt with here in file order.
class SheetReader
{
public:
    SheetReader(Input &input, ProfileBuilder &builder, Mapping mapping);
    void read();

private:
    struct Draft
    {
        Row row;
        std::optional<Layer> layer; // Unless its cells have a problem.
        bool isOrdinary = false; // Surely a layer, and no total, title or row of units.
    };

    // Batches go round, so that their memory and what their readers know are used again.
    struct Batch
    {
        Batch(const Mapping &mapping, SharedInterner &interner);
        std::span<Draft> drafts() { return std::span(room).first(size); }

        CellReader cells;
        LayerReader layers;
        std::vector<Draft> room;
        size_t size = 0;
    };
    using BatchPtr = std::unique_ptr<Batch>;

    QString cell(const Row &row, const QString &key) const
    {
        return m_cells.text(row, m_cells.columnOf(key)).toString();
    }
    std::optional<double> number(const Row &row, const QString &key)
    {
        return m_cells.number(row, m_cells.columnOf(key));
    }

    void readFirstRows();
    void readOtherRows();
    bool fill(Batch &batch);
    void draft(Batch &batch, const Header &header) const;
    void addBatch(Batch &batch, const Header &assumed);

    bool holdsData(const Row &row);
    QChar chooseDecimalMark(const std::vector<Row> &rows);
    bool lacksItsRun(const Row &row) const;
    void addRow(const Row &row, std::optional<Layer> &draft);
    void addLayer(const Row &row, Layer &&layer);
    std::optional<double> batchTime(const Row &row, const SweepColumn &column, double batch);
    void addSweepRow(const Row &row);
    Run &runFor(const Row &row, const QString &runtime = {});
    void describe(Run &run, const Row &row);
    void finishRuns();

    Input &m_input;
    ProfileBuilder &m_builder;
    Mapping m_mapping;
    LineReader m_lines;
    SharedInterner m_interner;
    CellReader m_cells;
    LayerReader m_layers;
    bool m_isOwn;
    qsizetype m_nameColumn;
    qsizetype m_kindColumn;
    BlockFinder m_blocks;
    std::deque<qint64> m_laterHeaderLines; // Those that the added rows have not passed yet.
    QString m_table = "1"; // The number of the last header that they have passed.
    QList<qsizetype> m_runColumns;
    QHash<QStringList, Run *> m_runs;
    QList<Run *> m_runsInOrder;
    QStringList m_lastRunCells; // Most rows belong to the run of the row before.
    Run *m_lastRun = nullptr;
    bool m_mayHaveTotals = false;
    std::exception_ptr m_readFailure; // It waits for the rows before it.
};

} // namespace Layerscope::Csv
