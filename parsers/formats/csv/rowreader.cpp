#include "rowreader.h"

#include "text.h"

namespace Layerscope::Csv {

std::optional<Row> readRow(const Input &input, LineReader &lines, QChar separator)
{
    auto line = lines.next();
    if (!line)
        return std::nullopt;
    Row row{line->place, decodeText(line->bytes), {}, line->isTerminated};
    row.cells = splitCells(row.text, separator, &row.hasOpenQuote);
    while (row.hasOpenQuote && (line = lines.next())) {
        row.text += '\n' + decodeText(line->bytes);
        input.checkRecordSize(row.text.size(), row.place);
        row.isTerminated = line->isTerminated;
        if (line->bytes.count('"') % 2 == 1)
            row.cells = splitCells(row.text, separator, &row.hasOpenQuote);
    }
    return row;
}

} // namespace Layerscope::Csv
