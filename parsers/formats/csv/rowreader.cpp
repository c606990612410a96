#include "rowreader.h"

#include "text.h"

namespace Layerscope::Csv {

std::optional<Row> readRow(const Input &input, LineReader &lines, QChar separator)
{
    auto line = lines.next();
    if (!line)
        return std::nullopt;
    Row row{
        .place = line->place, .text = decodeText(line->bytes), .isTerminated = line->isTerminated};
    if (row.text.contains(u'"'))
        row.split(separator);
    while (row.cells.hasOpenQuote() && (line = lines.next())) {
        row.text += '\n' + decodeText(line->bytes);
        input.checkRecordSize(row.text.size(), row.place);
        row.isTerminated = line->isTerminated;
        if (line->bytes.count('"') % 2 == 1)
            row.cells = Cells(row.text, separator);
    }
    return row;
}

} // namespace Layerscope::Csv
