#include "chartframe.h"

#include "markpainter.h"
#include "tablewriter.h"
#include "theme.h"
#include "tr.h"

#include <QPainter>

namespace Layerscope {
namespace {

constexpr int border = 10;
constexpr int gap = 3;

QStringList wrapped(const QString &text, const QFontMetrics &metrics, int width)
{
    QStringList lines;
    for (const QString &word : printable(text).split(u' ', Qt::SkipEmptyParts)) {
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
                       QSize size, bool isExport)
    : m_size(size)
{
    const QColor text = Theme::ink(palette, 1);
    const QColor faint = Theme::ink(palette, 0.68);
    QFont titleFont = resized(font, isExport ? 1.2 : 1);
    titleFont.setBold(true);
    const QFont smallFont = resized(font, 0.88);

    int top = addParagraph(spec.caption.title, titleFont, text, isExport ? border : gap);
    if (isExport)
        top = addParagraph(spec.caption.headline, font, text, top);
    top = addLegend(spec, font, palette, top);

    // The footer is laid out from zero, and moved down once its height is known.
    const qsizetype firstInFooter = m_texts.size();
    int footer = 0;
    if (isExport) {
        footer = addParagraph(spec.caption.notices.join(u' '), smallFont, faint, gap) - gap;
        footer = addParagraph(Tr::tr("Source: %1").arg(spec.caption.sources.join(", ")), smallFont,
                              faint, footer)
                 + gap;
    }
    for (qsizetype i = firstInFooter; i < m_texts.size(); ++i)
        m_texts[i].rect.translate(0, size.height() - footer);

    m_margins = {0, top, border, footer};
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
        const int swatchWidth = line + gap;
        const int width = swatchWidth + gap + metrics.horizontalAdvance(name);
        if (left > border && left + width > right) {
            left = border;
            top += line;
        }
        m_swatches += Swatch{QRect(left, top, swatchWidth, line), series.style,
                             colorOf(series, palette), series.marker};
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
    for (const Swatch &swatch : m_swatches) {
        const QRectF rect = swatch.rect;
        const double middle = rect.center().y();
        if (swatch.style == ChartSeries::Bars || swatch.style == ChartSeries::Area) {
            painter.fillRect(rect.adjusted(3, 3, -3, -3), swatch.color);
        } else if (swatch.style == ChartSeries::Points) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(swatch.color);
            drawMarker(painter, rect.center(), 8, swatch.marker);
        } else {
            const bool isDashed = swatch.style == ChartSeries::DashedLine;
            painter.setPen(
                QPen(swatch.color, isDashed ? 1.2 : 2, isDashed ? Qt::DashLine : Qt::SolidLine));
            painter.drawLine(QLineF(rect.left(), middle, rect.right() - 1, middle));
        }
    }
}

} // namespace Layerscope
