#include "htmlpage.h"

#include "notices.h"
#include "tablewriter.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

const QString styleSheet = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #111; background: #fff;
       max-width: 1000px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
nav ol { columns: 3 14em; }
h2 { border-bottom: 1px solid #ccc; margin-top: 1.8em; }
h2, h3 { break-after: avoid; }
figure { margin: 1em 0; break-inside: avoid; }
svg { width: 100%; max-width: 900px; height: auto; }
table { border-collapse: collapse; width: 100%; font-size: 11px; margin: 1em 0; }
th, td { padding: 2px 4px; text-align: left; border-bottom: 1px solid #e4e4e4; overflow-wrap: normal; }
td:first-child { min-width: 8em; }
.table { overflow-x: auto; }
td { min-width: 3em; }
tr { break-inside: avoid; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
caption { caption-side: bottom; text-align: left; color: #555; padding-top: 4px; }
@media print { body { margin: 0; max-width: none; } table { font-size: 6.5pt; } }
)";

QString escaped(const QString &text)
{
    return printable(text).toHtmlEscaped();
}

QString element(const QString &tag, const QString &html, const QString &attributes = {})
{
    return '<' + tag + attributes + '>' + html + "</" + tag + '>';
}

// A long name may break after its separators, and nowhere else.
QString breakable(const QString &text)
{
    constexpr qsizetype longestWord = 24;
    static const QRegularExpression separator(R"((?<=[_/<(]|::|\.(?=\D)))");
    QStringList words = text.split(u' ');
    for (QString &word : words) {
        QStringList parts = word.size() > longestWord ? word.split(separator) : QStringList(word);
        std::ranges::transform(parts, parts.begin(), escaped);
        word = parts.join("<wbr>");
    }
    return words.join(u' ');
}

QString cellHtml(const Column &column, int row)
{
    const Cell cell = column.cell(row);
    QString html = breakable(shortened(column.textOf(cell), 90));
    if (cell.emphasis == Emphasis::Best || cell.emphasis == Emphasis::Inferred)
        return element(cell.emphasis == Emphasis::Best ? "b" : "i", html);
    return html;
}

} // namespace

HtmlPage::HtmlPage(const QString &title)
    : m_title(title)
{
    addHeading(title, 1);
}

void HtmlPage::addHeading(const QString &text, int level)
{
    QString anchor;
    if (level == 2) {
        if (m_chapters.isEmpty())
            m_contentsPosition = m_body.size();
        m_chapters += text;
        anchor = QString(" id=\"chapter-%1\"").arg(m_chapters.size());
    }
    m_body += element('h' + QString::number(level), escaped(text), anchor) + '\n';
    m_heading = text;
    m_said.clear();
}

void HtmlPage::addParagraph(const QString &text)
{
    if (text.isEmpty())
        return;
    m_said.insert(text);
    m_body += element("p", escaped(text)) + '\n';
}

void HtmlPage::addList(const QStringList &items)
{
    QString html;
    for (const QString &item : items)
        html += element("li", escaped(item)) + '\n';
    if (!items.isEmpty())
        m_body += element("ul", html) + '\n';
}

void HtmlPage::addHeadline(const QString &text)
{
    if (!m_said.contains(text))
        addParagraph(text);
}

void HtmlPage::addChart(ChartSpec spec)
{
    if (spec.isEmpty())
        return;
    addHeadline(std::exchange(spec.caption.headline, {}));
    if (spec.caption.title == m_heading)
        spec.caption.title.clear();
    m_charts.emplace_back(m_body.size(), spec);
}

QString HtmlPage::contents() const
{
    QString items;
    for (qsizetype index = 0; index < m_chapters.size(); ++index)
        items += element("li", element("a", escaped(m_chapters[index]),
                                       QString(" href=\"#chapter-%1\"").arg(index + 1)));
    return element("nav", element("ol", items),
                   " aria-label=\"" + escaped(Tr::tr("Contents")) + '"')
           + '\n';
}

void HtmlPage::addTable(const TableModel &model, qsizetype mostRows)
{
    const QList<int> rows = model.orderedRows();
    if (rows.isEmpty())
        return;
    const QList<int> columns = shownColumns(model);
    const auto tableRow = [&](const QString &tag, const auto &content) {
        QString html;
        for (const int position : columns) {
            const Column &column = model.columns()[position];
            html +=
                element(tag, content(column), column.unit == Unit::None ? "" : " class=\"number\"");
        }
        return element("tr", html) + '\n';
    };
    QString html;
    if (rows.size() > mostRows)
        html +=
            element("caption", escaped(Tr::tr("The first %1 of %2 rows.")
                                           .arg(formatCount(mostRows), formatCount(rows.size()))));
    html += element("thead",
                    tableRow("th", [](const Column &column) { return escaped(column.title); }));
    for (const int row : rows.mid(0, mostRows))
        html += tableRow("td", [=](const Column &column) { return cellHtml(column, row); });
    m_body += element("div", element("table", html), " class=\"table\"") + '\n';
}

QByteArray HtmlPage::html(QByteArray (*drawSvg)(const ChartSpec &)) const
{
    QString body = m_body.first(m_contentsPosition) + contents();
    qsizetype copied = m_contentsPosition;
    for (const auto &[position, spec] : m_charts) {
        const QString svg = QString::fromUtf8(drawSvg(spec));
        body += m_body.sliced(copied, position - copied)
                + element("figure", svg.sliced(svg.indexOf("<svg"))) + '\n';
        copied = position;
    }
    body += m_body.sliced(copied);

    const QString head =
        "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'; img-src data:\">\n"
        + element("title", escaped(m_title)) + element("style", styleSheet);
    return QString("<!DOCTYPE html>\n"
                   + element("html", element("head", head) + '\n' + element("body", body),
                             " lang=\"en\"")
                   + '\n')
        .toUtf8();
}

} // namespace Layerscope
