#pragma once

#include "kerneltable.h"
#include "parserplugin.h"
#include "reporttable.h"
#include "sharecheck.h"
#include "tracebuilder.h"

namespace Layerscope::NsysStats {

struct TableRow
{
    QStringList cells;
    Place place;
    QString text;
};

// Turns the rows of the reports in a file into runs.
class ReportReader
{
public:
    ReportReader(ParseContext &context, ProfileBuilder &builder);

    void beginTable(const ReportTable &table, Place header);
    void addRow(const ReportTable &table, const TableRow &row);
    void endTable(const ReportTable &table, Place end);
    void finish();

private:
    struct Range
    {
        Layer layer;
        std::optional<int> level;
    };

    // The work of one GPU, from a trace report.
    struct Device
    {
        QString name;
        TraceBuilder trace;
        QHash<QString, quint32> labels;
    };

    bool addTotal(const ReportTable &table, const TableRow &row);
    bool addEvent(const ReportTable &table, const TableRow &row);
    bool addRange(const ReportTable &table, const TableRow &row);
    void finishKernels();
    void finishTrace();
    void finishRanges();
    Run &addRun(const QString &variant);

    ParseContext &m_context;
    ProfileBuilder &m_builder;
    ShareCheck m_shares; // Of the current table, as is the next.
    qint64 m_rows = 0;
    int m_otherReports = 0;
    int m_hostRows = 0;
    KernelTable m_kernels;
    std::map<QString, Device> m_devices;
    Recorded m_summed; // The kernels of the summaries.
    std::vector<Range> m_ranges;
    QHash<std::pair<QString, int>, size_t> m_rangesByName;
    QList<std::pair<Run *, QString>> m_runs; // With what each is of.
};

} // namespace Layerscope::NsysStats
