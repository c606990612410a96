#pragma once

#include "linereader.h"

namespace Layerscope::Csv {

struct Row
{
    QStringList cells;
    Place place;
    QString text;
    bool isTerminated = true;
    bool hasOpenQuote = false;
};

QStringList splitCells(const QString &text, QChar separator, bool *hasOpenQuote = nullptr);
// Reads a row, which spans several lines if a quoted cell does.
std::optional<Row> readRow(LineReader &lines, QChar separator);

} // namespace Layerscope::Csv
