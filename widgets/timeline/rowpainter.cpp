#include "rowpainter.h"

#include "colors.h"
#include "eventinspection.h"
#include "tablewriter.h"
#include "tracecolors.h"

#include <QPaintEngine>
#include <QPainter>

#include <span>

namespace Layerscope {

RowPainter::RowPainter(const ChartTimeline &scene, const QFont &font, const QPalette &palette)
    : m_scene(scene)
    , m_timeline(*scene.events)
    , m_metrics(font)
    , m_ink(palette.text().color())
    , m_paper(palette.base().color())
    , m_colors(m_timeline.labels.size())
{}

QRgb RowPainter::colorOf(quint32 label)
{
    if (m_colors[label] == 0) {
        const EventLabel &own = m_timeline.labels[label];
        const QColor color = m_scene.colorsByName ? eventColorByName(own) : eventColor(own);
        m_colors[label] = (m_scene.matches.empty() || own.kind == EventKind::Sample ? color
                           : !m_scene.matches[label] ? mixed(color, m_paper, 0.75)
                           : hasColorOfItsName(own)  ? color.darker(135)
                                                     : color)
                              .rgb();
    }
    return m_colors[label];
}

void RowPainter::PixelColumn::add(QRgb color, float weight)
{
    // An event of no length must still be seen.
    weight = std::max(weight, 1e-3F);
    share += weight;
    colorSum[0] += weight * float(qRed(color));
    colorSum[1] += weight * float(qGreen(color));
    colorSum[2] += weight * float(qBlue(color));
}

QRgb RowPainter::PixelColumn::color(int leastAlpha) const
{
    if (share == 0)
        return 0;
    // Coarse steps let neighbours be one rectangle in a vector file.
    const auto part = [this](float sum) { return int(sum / share) | 3; };
    return qRgba(part(colorSum[0]), part(colorSum[1]), part(colorSum[2]),
                 leastAlpha + (255 - leastAlpha) * qRound(12 * std::min(share, 1.0F)) / 12);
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
        const QRgb color = colorOf(leading.label);
        for (int index = int(from); index <= int(to); ++index)
            m_columns[index].add(
                color,
                float(density * (std::min<double>(to, index + 1) - std::max<double>(from, index))));
    });
    // A short event must be seen, but the short gaps of a busy GPU must not look like idling.
    paintColumns(painter, scale.rect, lane.kind == Lane::Kind::Idle ? 16 : 90);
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

void RowPainter::paintColumns(QPainter &painter, const QRect &rect, int leastAlpha)
{
    const QRect row = rect.adjusted(0, 0, 0, -1);
    QImage strip(int(m_columns.size()), 1, QImage::Format_ARGB32);
    const std::span colors(reinterpret_cast<QRgb *>(strip.bits()), m_columns.size());
    std::ranges::transform(m_columns, colors.begin(),
                           [=](const PixelColumn &column) { return column.color(leastAlpha); });
    if (std::ranges::count(colors, 0U) == std::ssize(colors))
        return;
    if (painter.paintEngine()->type() == QPaintEngine::Raster) {
        painter.drawImage(QRectF(row), strip, QRectF(0, 0, double(row.width()) / columnWidth, 1));
        return;
    }
    for (auto first = colors.begin(); first != colors.end();) {
        const auto end =
            std::find_if(first, colors.end(), [&](QRgb color) { return color != *first; });
        const QRect bar(row.left() + int(first - colors.begin()) * columnWidth, row.top(),
                        int(end - first) * columnWidth, row.height());
        if (*first != 0 && bar.intersects(row))
            painter.fillRect(bar & row, QColor::fromRgba(*first));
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
    const QColor color(colorOf(event.label));
    painter.fillRect(rect, color);
    if (isOutlined) {
        painter.setPen(m_ink);
        painter.drawRect(rect.adjusted(0, 0, -1, -1));
    }
    if (width < 3 * m_metrics.averageCharWidth())
        return;
    const QStaticText &name = fittingName(event.label, width - 2 * padding);
    if (name.text().isEmpty())
        return;
    painter.setPen(qGray(color.rgb()) < 130 ? Qt::white : Qt::black);
    painter.drawStaticText(left + padding, rect.top(), name);
    m_labels.emplace_back(left + padding, rect.top() + 2, int(name.size().width()),
                          rect.height() - 4);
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
    // A shorter stump names nothing.
    constexpr qsizetype fewestLetters = 20;
    QStaticText text(name.endsWith(u'…') && name.size() < fewestLetters ? QString() : name);
    text.setTextFormat(Qt::PlainText);
    return *m_names.insert({label, width}, text);
}

double RowPainter::highestOf(const Lane &counter) const
{
    double highest = 0;
    for (const Lane::Row &row : counter.rows)
        counter.visit(row, m_timeline.span, m_timeline.span.lengthNs(),
                      [&](const EventBundle &bundle) {
                          highest = std::max(highest, counter.values[bundle.leading]);
                      });
    return highest;
}

void RowPainter::paintCounter(QPainter &painter, const Lane &lane, const TimeScale &scale)
{
    // Each column shows its highest value, so that no peak is lost.
    std::vector<double> values(scale.rect.width() / columnWidth + 1);
    const double highest = highestOf(lane);
    for (const Lane::Row &row : lane.rows) {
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
    const QColor color(colorOf(lane.events.front().label));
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
