#include "rowreader.h"

#include "text.h"

namespace Layerscope::Csv {

bool readRow(const Input &input, LineReader &lines, QChar separator, Row &row)
{
    auto line = lines.next();
    if (!line)
        return false;
    row.place = line->place;
    row.text = decodeText(line->bytes);
    row.isTerminated = line->isTerminated;
    row.cells.clear();
    if (!line->bytes.contains('"'))
        return true;
    row.split(separator);
    const bool spansLines = row.cells.hasOpenQuote();
    while (row.cells.hasOpenQuote() && (line = lines.next())) {
        row.text += '\n' + decodeText(line->bytes);
        input.checkRecordSize(row.text.size(), row.place);
        row.isTerminated = line->isTerminated;
        if (line->bytes.count('"') % 2 == 1)
            row.cells.split(row.text, separator);
    }
    if (spansLines) // The text may have moved since it was last split.
        row.cells.split(row.text, separator);
    return true;
}

} // namespace Layerscope::Csv
