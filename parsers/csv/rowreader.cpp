#include "rowreader.h"

#include "text.h"

namespace Layerscope::Csv {

QStringList splitCells(const QString &text, QChar separator, bool *hasOpenQuote)
{
    QStringList cells;
    bool isOpen = false;
    for (qsizetype at = 0; at <= text.size(); ++at) {
        while (at < text.size() && text[at] == u' ')
            ++at;
        QString quoted;
        if (at < text.size() && text[at] == u'"') {
            for (isOpen = true, ++at; isOpen && at < text.size(); ++at) {
                if (text[at] != u'"')
                    quoted += text[at];
                else if (at + 1 < text.size() && text[at + 1] == u'"')
                    quoted += text[++at];
                else
                    isOpen = false;
            }
        }
        const qsizetype found = text.indexOf(separator, at);
        const qsizetype end = found < 0 ? text.size() : found;
        cells += quoted + QStringView(text).sliced(at, end - at).trimmed().toString();
        at = end;
    }
    if (hasOpenQuote)
        *hasOpenQuote = isOpen;
    return cells;
}

std::optional<Row> readRow(LineReader &lines, QChar separator)
{
    auto line = lines.next();
    if (!line)
        return std::nullopt;
    Row row{
        .place = line->place, .text = decodeText(line->bytes), .isTerminated = line->isTerminated};
    row.cells = splitCells(row.text, separator, &row.hasOpenQuote);
    while (row.hasOpenQuote && (line = lines.next())) {
        row.text += '\n' + decodeText(line->bytes);
        row.isTerminated = line->isTerminated;
        if (line->bytes.count('"') % 2 == 1)
            row.cells = splitCells(row.text, separator, &row.hasOpenQuote);
    }
    return row;
}

} // namespace Layerscope::Csv
