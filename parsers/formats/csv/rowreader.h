#pragma once

#include "cells.h"
#include "linereader.h"

namespace Layerscope::Csv {

struct Row
{
    // Empty if there is no such cell.
    QString operator[](qsizetype column) const { return cells.value(column); }

    Place place;
    QString text;
    QStringList cells;
    bool isTerminated = true;
    bool hasOpenQuote = false;
};

// A row spans several lines if a quoted cell does. Nothing at the end of the input.
std::optional<Row> readRow(const Input &input, LineReader &lines, QChar separator);

} // namespace Layerscope::Csv
