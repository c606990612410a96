#pragma once

#include <QStringList>

namespace Layerscope {

// The cells of a CSV row, without their quotes and the spaces around them. They are views into the
// row's text, which they keep.
class Cells
{
public:
    Cells() = default;
    Cells(QString text, QChar separator);

    const QList<QStringView> &all() const { return m_cells; }
    qsizetype size() const { return m_cells.size(); }
    // Empty if there is no such cell.
    QStringView operator[](qsizetype position) const { return m_cells.value(position); }
    bool hasOpenQuote() const { return m_hasOpenQuote; }

private:
    QStringView readQuoted(qsizetype &at);

    QString m_text;
    QStringList m_rewritten; // Those that are not in the text as they read.
    QList<QStringView> m_cells;
    bool m_hasOpenQuote = false;
};

QStringList splitCells(const QString &text, QChar separator, bool *hasOpenQuote = nullptr);
// Whichever of comma, semicolon and tab a header row has most of.
QChar likelySeparator(const QString &header);

} // namespace Layerscope
