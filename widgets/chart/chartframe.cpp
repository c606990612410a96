#include "chartframe.h"

#include "markers.h"
#include "notices.h"
#include "tablewriter.h"
#include "theme.h"
#include "tr.h"

#include <QPainter>
#include <QRegularExpression>

namespace Layerscope {
namespace {

constexpr int border = 10;
constexpr int gap = 3;

QStringList wrapped(const QString &text, const QFontMetrics &metrics, int width)
{
    QStringList lines;
    // A number stays with its unit.
    static const QRegularExpression breaks(R"((?<!\d) +| (?![nµm]?s\b|[kMGTP]?(FLOP|B\b)))");
    for (const QString &word : printable(text).split(breaks, Qt::SkipEmptyParts)) {
        if (!lines.isEmpty() && metrics.horizontalAdvance(lines.last() + ' ' + word) <= width)
            lines.last() += ' ' + word;
        else
            lines += metrics.elidedText(word, Qt::ElideMiddle, width);
    }
    return lines;
}

QFont resized(QFont font, double factor)
{
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * factor));
    return font;
}

} // namespace

ChartFrame::ChartFrame(const ChartSpec &spec, const QFont &font, const QPalette &palette,
                       QSize size, const ChartStyle &style)
    : m_size(size)
    , m_palette(palette)
{
    const bool isExport = style.isExport;
    const QColor text = Theme::ink(palette, 1);
    const QColor faint = Theme::ink(palette, 0.68);
    QFont titleFont = resized(font, isExport && !style.isNarrow ? 1.25 : 1);
    titleFont.setBold(true);
    const QFont smallFont = resized(font, style.smallText);

    int top = addParagraph(spec.caption.title, titleFont, text, isExport ? border : gap);
    if (isExport)
        top = addParagraph(spec.caption.headline, font, text, top);
    top = addLegend(spec, font, palette, top);

    // The footer is laid out from zero, and moved down once its height is known.
    const qsizetype firstInFooter = m_texts.size();
    int footer = 0;
    if (isExport) {
        footer = addParagraph(spec.caption.notices.join(u' '), smallFont, faint, gap) - gap;
        if (!spec.caption.sources.isEmpty())
            footer = addParagraph(Tr::tr("Source: %1").arg(listed(spec.caption.sources)), smallFont,
                                  faint, footer);
        footer += gap;
    }
    for (qsizetype i = firstInFooter; i < m_texts.size(); ++i)
        m_texts[i].rect.translate(0, size.height() - footer);

    m_margins = {0, top + (isExport ? gap : 0), border, footer};
    const int line = QFontMetrics(smallFont).height();
    m_remark = {QRect(border, size.height() - footer - line - gap, size.width() / 3, line),
                {},
                smallFont,
                faint};
}

int ChartFrame::addParagraph(const QString &text, const QFont &font, const QColor &color, int top)
{
    const QFontMetrics metrics(font);
    // Other renderers of an SVG or PDF may set the text a little wider.
    const int width = m_size.width() - 2 * border;
    for (const QString &line : wrapped(text, metrics, width * 97 / 100)) {
        m_texts += Text{QRect(border, top, width, metrics.height()), line, font, color};
        top += metrics.lineSpacing();
    }
    return top + gap;
}

int ChartFrame::addLegend(const ChartSpec &spec, const QFont &font, const QPalette &palette,
                          int top)
{
    const QFontMetrics metrics(font);
    const int line = metrics.height();
    const int right = m_size.width() - border;
    int left = border;
    for (const ChartSeries &series :
         QList{ChartSeries{spec.cloud.name, ChartSeries::Points}} + spec.series) {
        if (series.name.isEmpty())
            continue;
        const QString name =
            metrics.elidedText(printable(series.name), Qt::ElideMiddle, right - border - 2 * line);
        const int swatchWidth = line + (series.isCalculated() ? 3 * gap : gap);
        const int width = swatchWidth + gap + metrics.horizontalAdvance(name);
        if (left > border && left + width > right) {
            left = border;
            top += line;
        }
        m_swatches += Swatch{QRect(left, top, swatchWidth, line), series};
        m_texts += Text{QRect(left + swatchWidth + gap, top, width, line), name, font,
                        Theme::ink(palette, 1)};
        left += width + line;
    }
    return left > border ? top + line : top;
}

void ChartFrame::paint(QPainter &painter, const QString &remark) const
{
    Text corner = m_remark;
    corner.text = remark;
    for (const Text &text : m_texts + QList{corner}) {
        painter.setFont(text.font);
        painter.setPen(text.color);
        painter.drawText(text.rect.left(), text.rect.top() + QFontMetrics(text.font).ascent(),
                         text.text);
    }
    for (const auto &[area, series] : m_swatches) {
        const QRectF rect = area;
        const QColor color = colorOf(series, m_palette);
        if (series.style == ChartSeries::Bars || series.style == ChartSeries::Blocks
            || series.style == ChartSeries::Band) {
            QColor fill = color;
            fill.setAlphaF(color.alphaF()
                           * (series.style == ChartSeries::Blocks ? blockOpacity : 1));
            painter.fillRect(rect.adjusted(3, 3, -3, -3), fill);
        } else if (series.style == ChartSeries::Ranges) {
            drawRange(painter,
                      {rect.left() + 2, rect.center().y(), rect.right() - 2, rect.center().y()},
                      rect, Theme::ink(m_palette, 0.9));
        } else if (series.style == ChartSeries::Crosses) {
            drawCross(painter, rect.center(), color);
        } else if (series.style != ChartSeries::Points && series.style != ChartSeries::Area) {
            painter.setPen(linePen(series, m_palette));
            painter.drawLine(
                QLineF(rect.left(), rect.center().y(), rect.right() - 1, rect.center().y()));
        }
        if (series.style == ChartSeries::Points || series.style == ChartSeries::Line
            || series.style == ChartSeries::Area)
            drawMarker(painter, rect.center(), 8, series.marker, color, series.accent, m_palette);
    }
}

} // namespace Layerscope
