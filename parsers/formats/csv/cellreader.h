#pragma once

#include "csvguard.h"
#include "mapping.h"
#include "rowreader.h"

namespace Layerscope::Csv {

// Reads texts, numbers and times from a row's cells. A column of -1 is one that the sheet lacks.
class CellReader
{
public:
    // Without an input, problems are only counted.
    CellReader(const Mapping &mapping, Input *input);

    qsizetype columnOf(const QString &key) const { return m_mapping.header.columns.value(key, -1); }
    QStringView text(const Row &row, qsizetype column) const
    {
        return m_isOwn ? withoutFormulaGuard(row.cells[column]) : row.cells[column];
    }
    std::optional<double> number(const Row &row, qsizetype column);
    std::optional<qint64> count(const Row &row, qsizetype column);
    // Throws ParseError if nothing gives its unit.
    std::optional<double> time(const Row &row, qsizetype column,
                               std::optional<double> unitOfColumn);

    void warn(const QString &cause, Place place);
    qint64 problems() const { return m_problems; }

private:
    QChar decimalMark() const { return m_mapping.decimalMark.value_or(u'.'); }

    const Mapping &m_mapping;
    Input *m_input;
    bool m_isOwn;
    qint64 m_problems = 0;
};

} // namespace Layerscope::Csv
