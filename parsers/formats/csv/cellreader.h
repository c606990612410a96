#pragma once

#include "csvguard.h"
#include "mapping.h"
#include "profilebuilder.h"
#include "rowreader.h"

namespace Layerscope::Csv {

// Reads texts, numbers, times and layers from a row's cells. A column of -1 is one that the sheet
// lacks.
class CellReader
{
public:
    CellReader(const Mapping &mapping, Input &input);

    qsizetype columnOf(const QString &key) const { return m_mapping.header.columns.value(key, -1); }
    QString text(const Row &row, qsizetype column) const
    {
        return m_isOwn ? withoutFormulaGuard(row[column]).toString() : row[column];
    }
    std::optional<double> number(const Row &row, qsizetype column);
    std::optional<qint64> count(const Row &row, qsizetype column);
    // Throws ParseError if nothing gives its unit.
    std::optional<double> time(const Row &row, qsizetype column,
                               std::optional<double> unitOfColumn);
    Layer layer(const Row &row, ProfileBuilder &builder);

private:
    QChar decimalMark() const { return m_mapping.decimalMark.value_or(u'.'); }

    const Mapping &m_mapping;
    Input &m_input;
    bool m_isOwn;
};

} // namespace Layerscope::Csv
