#include "cells.h"

namespace Layerscope {

Cells::Cells(QString text, QChar separator)
    : m_text(std::move(text))
{
    const QStringView line = m_text;
    m_cells.reserve(line.count(separator) + 1);
    for (qsizetype at = 0; at <= line.size(); ++at) {
        while (at < line.size() && line[at] == u' ')
            ++at;
        const QStringView quoted =
            at < line.size() && line[at] == u'"' ? readQuoted(at) : QStringView();
        const qsizetype end = std::find(line.begin() + at, line.end(), separator) - line.begin();
        const QStringView plain = line.sliced(at, end - at).trimmed();
        if (quoted.isEmpty() || plain.isEmpty())
            m_cells += quoted.isEmpty() ? plain : quoted;
        else
            m_cells += m_rewritten.emplace_back(quoted.toString().append(plain));
        at = end;
    }
}

// From the opening quote to just after the closing one.
QStringView Cells::readQuoted(qsizetype &at)
{
    const QStringView line = m_text;
    const qsizetype start = at + 1;
    qsizetype end = line.indexOf(u'"', start);
    bool hasQuotes = false;
    while (end >= 0 && line.sliced(end + 1).startsWith(u'"')) {
        hasQuotes = true;
        end = line.indexOf(u'"', end + 2);
    }
    m_hasOpenQuote = end < 0;
    at = m_hasOpenQuote ? line.size() : end + 1;
    const QStringView inside = line.sliced(start, (m_hasOpenQuote ? at : end) - start);
    return hasQuotes ? m_rewritten.emplace_back(inside.toString().replace("\"\"", "\"")) : inside;
}

QStringList splitCells(const QString &text, QChar separator, bool *hasOpenQuote)
{
    const Cells cells(text, separator);
    QStringList copies;
    for (const QStringView cell : cells.all())
        copies += cell.toString();
    if (hasOpenQuote)
        *hasOpenQuote = cells.hasOpenQuote();
    return copies;
}

QChar likelySeparator(const QString &header)
{
    return std::ranges::max({u',', u';', u'\t'}, {}, [&](char16_t c) { return header.count(c); });
}

} // namespace Layerscope
