#include "cells.h"

#include <array>

namespace Layerscope {
namespace {

// From the opening quote to just after the closing one.
QString readQuoted(QStringView line, qsizetype &at, bool &isOpen)
{
    const qsizetype start = at + 1;
    qsizetype end = line.indexOf(u'"', start);
    while (end >= 0 && line.sliced(end + 1).startsWith(u'"'))
        end = line.indexOf(u'"', end + 2);
    isOpen = end < 0;
    at = isOpen ? line.size() : end + 1;
    return line.sliced(start, (isOpen ? at : end) - start).toString().replace("\"\"", "\"");
}

} // namespace

QStringList splitCells(QStringView line, QChar separator, bool *hasOpenQuote)
{
    QStringList cells;
    bool isOpen = false;
    for (qsizetype at = 0; at <= line.size(); ++at) {
        while (at < line.size() && line[at] == u' ')
            ++at;
        QString cell =
            at < line.size() && line[at] == u'"' ? readQuoted(line, at, isOpen) : QString();
        const qsizetype end = std::find(line.begin() + at, line.end(), separator) - line.begin();
        cells += cell.append(line.sliced(at, end - at).trimmed());
        at = end;
    }
    if (hasOpenQuote)
        *hasOpenQuote = isOpen;
    return cells;
}

QChar likelySeparator(const QString &header)
{
    return std::ranges::max({u',', u';', u'\t'}, {}, [&](char16_t c) { return header.count(c); });
}

bool isTotalLabel(QStringView text)
{
    static constexpr std::array<QStringView, 5> labels = {u"total", u"grand total", u"totals",
                                                          u"total time", u"overall"};
    const QStringView word = text.endsWith(u':') ? text.chopped(1) : text;
    const auto isWord = [=](QStringView label) {
        return label.compare(word, Qt::CaseInsensitive) == 0;
    };
    return std::ranges::any_of(labels, isWord) || (word.size() < text.size() && isSumLabel(word));
}

bool isSumLabel(QStringView text)
{
    return text.compare(u"sum", Qt::CaseInsensitive) == 0;
}

} // namespace Layerscope
