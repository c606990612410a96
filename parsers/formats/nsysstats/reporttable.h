#pragma once

#include "linereader.h"

#include <QHash>

namespace Layerscope::NsysStats {

enum class Report { Other, Kernels, Copies, Trace, Ranges, RangeTrace, Unusable };

// One table of "nsys stats": as CSV, or as the console shows it.
class ReportTable
{
public:
    // Nothing unless the line is the header of a report. `title` may give the unit.
    static std::optional<ReportTable> withHeader(const QString &line, const QString &title = {});

    Report report() const { return m_report; }
    // Takes a row of dashes, which shows where the columns are. Returns false for any other line.
    bool takeRule(const QString &line);
    // Empty if the line is not of this table.
    QStringList cellsOf(const QString &line) const;
    // Whether the line shows that the table is over.
    bool endsAt(const QString &line) const;
    bool isWhole(const QStringList &cells) const;
    // Returns whether the decimal mark is known by now.
    bool learnDecimalMark(const QStringList &cells);

    // Keys are titles in lower case, without their unit and spaces: "totaltime".
    bool has(const QString &key) const { return m_columns.contains(key); }
    QString text(const QStringList &cells, const QString &key) const
    {
        return cells.value(m_columns.value(key, -1));
    }
    std::optional<double> number(const QStringList &cells, const QString &key) const;
    std::optional<double> seconds(const QStringList &cells, const QString &key) const;

private:
    Report classify() const;

    Report m_report = Report::Other;
    std::optional<QChar> m_separator; // None on the console.
    QHash<QString, qsizetype> m_columns;
    QList<double> m_secondsPerUnit; // Of each column.
    QList<qsizetype> m_starts; // Of the columns on the console.
    std::optional<QChar> m_decimalMark;
};

} // namespace Layerscope::NsysStats
