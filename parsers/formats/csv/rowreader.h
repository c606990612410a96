#pragma once

#include "cells.h"
#include "linereader.h"

namespace Layerscope::Csv {

struct Row
{
    // Does nothing if that has been done.
    void split(QChar separator)
    {
        if (cells.size() == 0)
            cells.split(text, separator);
    }

    Place place;
    QString text;
    bool isTerminated = true;
    Cells cells;
};

// Reads a row, which spans several lines if a quoted cell does. It is split only if it has a quote.
// False at the end of the input.
bool readRow(const Input &input, LineReader &lines, QChar separator, Row &row);

} // namespace Layerscope::Csv
