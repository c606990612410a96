#include "rowpainter.h"

#include "colors.h"
#include "eventinspection.h"
#include "tablewriter.h"
#include "tracecolors.h"

#include <QPainter>

namespace Layerscope {

RowPainter::RowPainter(const ChartTimeline &scene, const QFont &font, const QPalette &palette)
    : m_timeline(*scene.events)
    , m_metrics(font)
    , m_ink(palette.text().color())
    , m_paper(palette.base().color())
{
    for (size_t label = 0; label < m_timeline.labels.size(); ++label) {
        const QColor color = eventColor(m_timeline.labels[label]);
        m_colors.push_back(
            scene.matches.empty() || scene.matches[label] ? color : mixed(color, m_paper, 0.8));
    }
}

void RowPainter::paintEvents(QPainter &painter, const Lane &lane, const Lane::Row &row,
                             const TimeScale &scale, const QSet<int> &layers)
{
    const double columnNs = columnWidth * scale.nsPerPixel();
    m_columns.assign(scale.rect.width() / columnWidth + 1, {});
    std::vector<const TimelineEvent *> wide;
    lane.visit(row, scale.window, qint64(columnNs), [&](const EventBundle &bundle) {
        const TimelineEvent &leading = lane.events[bundle.leading];
        if (bundle.count == 1 && double(bundle.busyNs) > 1.5 * columnNs) {
            wide.push_back(&leading);
            return;
        }
        const double from =
            (scale.clampedXOf(bundle.span.startNs) - scale.rect.left()) / columnWidth;
        const double to = (scale.clampedXOf(bundle.span.endNs) - scale.rect.left()) / columnWidth;
        const double density =
            double(bundle.busyNs) / double(std::max<qint64>(bundle.span.lengthNs(), 1));
        for (int index = int(from); index <= int(to); ++index) {
            PixelColumn &column = m_columns[index];
            column.share +=
                float(density * (std::min<double>(to, index + 1) - std::max<double>(from, index)));
            if (leading.durationNs > column.leadingNs)
                column = {column.share, leading.durationNs, leading.label};
        }
    });
    paintColumns(painter, scale.rect);
    for (const TimelineEvent *event : wide)
        paintEvent(painter, *event, scale, layers.contains(event->layer));
}

void RowPainter::dimAllBut(QPainter &painter, const std::vector<TimeSpan> &spans,
                           const TimeScale &scale) const
{
    QColor veil = m_paper;
    veil.setAlphaF(0.8F);
    const QRect &rect = scale.rect;
    for (int x = rect.left(); x <= rect.right();) {
        const auto next = std::ranges::upper_bound(spans, scale.timeAt(x), {}, &TimeSpan::endNs);
        const int end =
            next == spans.end() ? rect.right() + 1 : int(scale.clampedXOf(next->startNs));
        if (end > x)
            painter.fillRect(QRect(x, rect.top(), end - x, rect.height()) & rect, veil);
        x = next == spans.end() ? end : std::max(x, int(scale.clampedXOf(next->endNs))) + 1;
    }
}

void RowPainter::paintColumns(QPainter &painter, const QRect &rect)
{
    constexpr int levels = 5;
    const auto lookOf = [&](const PixelColumn &column) {
        return column.leadingNs < 0
                   ? std::pair(0, QRgb())
                   : std::pair(std::clamp(qRound(column.share * levels), 1, levels),
                               m_colors[column.label].rgb());
    };
    for (auto first = m_columns.begin(); first != m_columns.end();) {
        const auto look = lookOf(*first);
        const auto end = std::find_if(first, m_columns.end(), [&](const PixelColumn &column) {
            return lookOf(column) != look;
        });
        const int height = (rect.height() - 1) * look.first / levels;
        const QRect bar(rect.left() + int(first - m_columns.begin()) * columnWidth,
                        rect.bottom() - height, int(end - first) * columnWidth, height);
        if (height > 0 && bar.intersects(rect))
            painter.fillRect(bar & rect, QColor(look.second));
        first = end;
    }
}

void RowPainter::paintEvent(QPainter &painter, const TimelineEvent &event, const TimeScale &scale,
                            bool isOutlined)
{
    constexpr int padding = 3;
    const int left = qRound(scale.clampedXOf(event.startNs));
    const int width = qRound(scale.clampedXOf(event.endNs())) - left;
    if (width < 1)
        return;
    // Where there is room, a hairline parts neighbours of one colour.
    const QRect rect(left, scale.rect.top(), width > 5 ? width - 1 : width,
                     scale.rect.height() - 1);
    const QColor &color = m_colors[event.label];
    painter.fillRect(rect, color);
    if (isOutlined) {
        painter.setPen(m_ink);
        painter.drawRect(rect.adjusted(0, 0, -1, -1));
    }
    if (width < 6 * m_metrics.averageCharWidth())
        return;
    painter.setPen(qGray(color.rgb()) < 130 ? Qt::white : Qt::black);
    painter.drawStaticText(left + padding, rect.top(),
                           fittingName(event.label, width - 2 * padding));
}

const QStaticText &RowPainter::fittingName(quint32 label, int width)
{
    constexpr int step = 8;
    constexpr int widest = 1200;
    constexpr qsizetype mostCached = 20'000;
    if (m_names.size() > mostCached)
        m_names.clear();
    width = std::min(width, widest) / step * step;
    if (const auto known = m_names.constFind({label, width}); known != m_names.cend())
        return *known;
    QString name = printable(displayName(m_timeline.labels[label]).left(widest / 3));
    if (m_metrics.horizontalAdvance(name) > width)
        name = m_metrics.elidedText(printable(briefName(m_timeline.labels[label]).left(widest / 3)),
                                    Qt::ElideRight, width);
    QStaticText text(name);
    text.setTextFormat(Qt::PlainText);
    return *m_names.insert({label, width}, text);
}

void RowPainter::paintCounter(QPainter &painter, const Lane &lane, const TimeScale &scale)
{
    // Each column shows its highest value, so that no peak is lost.
    std::vector<double> values(scale.rect.width() / columnWidth + 1);
    double highest = 0;
    for (const Lane::Row &row : lane.rows) {
        lane.visit(row, m_timeline.span, m_timeline.span.lengthNs(),
                   [&](const EventBundle &bundle) {
                       highest = std::max(highest, lane.values[bundle.leading]);
                   });
        lane.visit(row, scale.window, qint64(columnWidth * scale.nsPerPixel()),
                   [&](const EventBundle &bundle) {
                       const auto columnOf = [&](qint64 timeNs) {
                           return int(scale.clampedXOf(timeNs) - scale.rect.left()) / columnWidth;
                       };
                       for (int index = columnOf(bundle.span.startNs);
                            index <= columnOf(bundle.span.endNs); ++index)
                           values[index] = std::max(values[index], lane.values[bundle.leading]);
                   });
    }
    const QColor &color = m_colors[lane.events.front().label];
    for (auto first = values.begin(); first != values.end() && highest > 0;) {
        const auto heightOf = [&](double value) {
            return qRound(value / highest * (scale.rect.height() - 1));
        };
        const int height = heightOf(*first);
        const auto end = std::find_if(first, values.end(),
                                      [&](double value) { return heightOf(value) != height; });
        const QRect bar(scale.rect.left() + int(first - values.begin()) * columnWidth,
                        scale.rect.bottom() - height, int(end - first) * columnWidth, height);
        if (height > 0 && bar.intersects(scale.rect))
            painter.fillRect(bar & scale.rect, color);
        first = end;
    }
}

} // namespace Layerscope
