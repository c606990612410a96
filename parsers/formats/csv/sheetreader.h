#pragma once

#include "blocks.h"
#include "mapping.h"
#include "parserplugin.h"
#include "rowreader.h"

namespace Layerscope::Csv {

// Turns the rows under a header into runs and layers.
class SheetReader
{
public:
    SheetReader(Input &input, ProfileBuilder &builder, Mapping mapping);
    void read();

private:
    QString cell(const Row &row, QStringView key) const;
    std::optional<double> number(const Row &row, QStringView key);
    std::optional<qint64> count(const Row &row, QStringView key);
    std::optional<double> time(const Row &row)
    {
        return timeIn(cell(row, u"time_s"), m_mapping.header.secondsPerUnit, row.place);
    }
    std::optional<double> timeIn(const QString &text, std::optional<double> unitOfColumn,
                                 Place place);

    bool holdsData(const Row &row);
    QChar chooseDecimalMark(const std::vector<Row> &rows);
    bool lacksItsRun(const Row &row) const;
    void addRow(const Row &row);
    void finishRuns();
    Run &runFor(const Row &row, const QString &runtime = {});
    void addSweepRow(const Row &row);
    std::shared_ptr<const MeasuredCost> measuredCostOf(const Row &row);
    std::shared_ptr<const Workload> workloadOf(const Row &row);

    Input &m_input;
    ProfileBuilder &m_builder;
    Mapping m_mapping;
    bool m_isOwn;
    BlockFinder m_blocks;
    QHash<QStringView, qsizetype> m_columns; // The header's, without making a string to ask.
    QList<qsizetype> m_runColumns;
    QChar m_decimalMark = u'.';
    QHash<QStringList, Run *> m_runs;
    QList<Run *> m_runsInOrder;
    QHash<QString, std::optional<Geometry>> m_geometries; // By their spelling.
};

} // namespace Layerscope::Csv
