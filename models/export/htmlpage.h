#pragma once

#include "chartspec.h"

#include <QSet>

namespace Layerscope {

// Builds one HTML file that needs nothing else. Every text that it is given stays text.
class HtmlPage
{
public:
    explicit HtmlPage(const QString &title);

    // Those of level 2 are the chapters, which the contents list.
    void addHeading(const QString &text, int level = 2);
    void addParagraph(const QString &text);
    // Nothing if it has been said under this heading.
    void addHeadline(const QString &text);
    void addList(const QStringList &items);
    // Nothing for an empty chart or table.
    void addChart(ChartSpec spec);
    void addTable(const TableModel &model, qsizetype mostRows = 15);

    // Charts are drawn only now, since that takes the window's thread.
    QByteArray html(QByteArray (*drawSvg)(const ChartSpec &)) const;

private:
    QString contents() const;

    QString m_title;
    QStringList m_chapters;
    qsizetype m_contentsPosition = 0; // In the body.
    QString m_heading; // The last one.
    QSet<QString> m_said;
    QString m_body;
    QList<std::pair<qsizetype, ChartSpec>> m_charts; // Each with its position in the body.
};

} // namespace Layerscope
