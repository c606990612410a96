#include "markpainter.h"

#include "tablewriter.h"
#include "theme.h"

#include <QPainter>

#include <cmath>

namespace Layerscope {
namespace {

constexpr double reach = 10;

double distance(QPointF position, const QRectF &area)
{
    return std::hypot(position.x() - std::clamp(position.x(), area.left(), area.right()),
                      position.y() - std::clamp(position.y(), area.top(), area.bottom()));
}

QColor translucent(QColor color, float alpha)
{
    color.setAlphaF(alpha);
    return color;
}

// Beside the end of a bar, or inside it where there is no room; above a point.
QRectF placeLabel(QRectF label, const QRectF &mark, const QRectF &area, bool isBar, bool pointsLeft)
{
    constexpr double gap = 4;
    label.moveCenter(mark.center());
    if (!isBar)
        label.moveBottomRight(
            {std::max(mark.left() - gap, area.left() + label.width() + 2), mark.top() - gap});
    else if (pointsLeft)
        label.moveLeft(mark.left() - gap - label.width() >= area.left()
                           ? mark.left() - gap - label.width()
                           : mark.left() + gap);
    else
        label.moveLeft(mark.right() + gap + label.width() <= area.right()
                           ? mark.right() + gap
                           : mark.right() - gap - label.width());
    return label;
}

} // namespace

QColor colorOf(const ChartSeries &series, const QPalette &palette)
{
    return series.color.isValid() ? series.color : Theme::ink(palette, 0.6);
}

void drawMarker(QPainter &painter, QPointF centre, double size, int marker)
{
    constexpr int shapes = 6;
    if (marker % shapes == 0) {
        painter.drawEllipse(centre, size / 2, size / 2);
        return;
    }
    static constexpr std::array<std::pair<int, double>, shapes> cornersAndTurns = {
        {{0, 0}, {4, 0.5}, {3, 0}, {4, 0}, {3, 0.5}, {5, 0}}};
    const auto [corners, turn] = cornersAndTurns[marker % shapes];
    QPolygonF polygon;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * M_PI * (corner + turn) / corners;
        polygon += centre + QPointF(std::sin(angle), -std::cos(angle)) * size * 0.65;
    }
    painter.drawPolygon(polygon);
}

double MarkPainter::Scale::operator()(double value) const
{
    return origin + factor * (isLogarithmic ? std::log(float(value)) : value);
}

MarkPainter::MarkPainter(const ChartSpec *spec)
    : m_spec(spec)
    , m_bars(layOutBars(*spec))
{}

void MarkPainter::setView(const Viewport &viewport, const QRectF &area)
{
    const auto scaleFor = [](const ChartAxis &axis, Range range, double from, double to) {
        const Scale unit{axis.isLogarithmic()};
        const double factor = (to - from) / (unit(range.upper) - unit(range.lower));
        return Scale{unit.isLogarithmic, from - factor * unit(range.lower), factor};
    };
    m_viewport = viewport;
    m_area = area;
    m_x = scaleFor(m_spec->x, viewport.x, area.left(), area.right());
    m_y = m_spec->y.categories.isEmpty()
              ? scaleFor(m_spec->y, viewport.y, area.bottom(), area.top())
              : scaleFor(m_spec->y, viewport.y, area.top(), area.bottom());
}

QPointF MarkPainter::pixelOf(QPointF value) const
{
    return {m_x(value.x()), m_y(value.y())};
}

QRectF MarkPainter::areaOf(qsizetype series, qsizetype point) const
{
    if (m_bars[series].isEmpty()) {
        const ChartPoint &own = m_spec->series[series].points[point];
        return {pixelOf({own.x, own.y}), QSizeF(0, 0)};
    }
    const auto inView = [this](QPointF corner) {
        return pixelOf(
            {std::clamp(corner.x(), m_viewport.x.lower, m_viewport.x.upper), corner.y()});
    };
    return QRectF(inView(m_bars[series][point].topLeft()),
                  inView(m_bars[series][point].bottomRight()))
        .normalized();
}

const ChartPoint *MarkPainter::pointAt(QPointF position) const
{
    const ChartPoint *nearest = nullptr;
    double least = m_area.contains(position) ? reach : 0;
    for (qsizetype series = 0; series < m_spec->series.size(); ++series) {
        const QList<ChartPoint> &points = m_spec->series[series].points;
        for (qsizetype index = 0; index < points.size(); ++index) {
            if (const double own = distance(position, areaOf(series, index));
                own < least && !points[index].toolTip.isEmpty()) {
                least = own;
                nearest = &points[index];
            }
        }
    }
    return nearest;
}

std::optional<qint64> MarkPainter::cloudPointAt(QPointF position) const
{
    std::optional<qint64> nearest;
    double least = m_area.contains(position) ? reach : 0;
    const ChartCloud &cloud = m_spec->cloud;
    for (qsizetype index = 0; index < cloud.points.size(); ++index) {
        if (std::abs(m_x(cloud.points[index].x()) - position.x()) >= least)
            continue;
        if (const double own = QLineF(pixelOf(cloud.points[index]), position).length();
            own < least) {
            least = own;
            nearest = cloud.numbers[index];
        }
    }
    return nearest;
}

// A large cloud becomes an image of how many points fall on each pixel: that is quick, keeps vector
// files small, and shows no bands that are not in the data.
void MarkPainter::paintCloud(QPainter &painter, const QPalette &palette) const
{
    constexpr qsizetype mostDrawnSingly = 5000;
    const QList<QPointF> &points = m_spec->cloud.points;
    const QColor color = Theme::ink(palette, 0.6);
    if (points.size() <= mostDrawnSingly) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(translucent(color, 0.55F));
        for (const QPointF &point : points) {
            if (const QPointF pixel = pixelOf(point); m_area.contains(pixel))
                painter.drawEllipse(pixel, 2, 2);
        }
        return;
    }

    constexpr double cell = 1.5;
    const QSize size = (m_area.size() / cell).toSize().expandedTo({1, 1});
    std::vector<int> counts(size_t(size.width()) * size.height());
    int most = 1;
    for (const QPointF &point : points) {
        const QPointF at = (pixelOf(point) - m_area.topLeft()) / cell;
        if (at.x() >= 0 && at.x() < size.width() && at.y() >= 0 && at.y() < size.height())
            most = std::max(most, ++counts[size_t(at.y()) * size.width() + size_t(at.x())]);
    }
    QImage image(size, QImage::Format_ARGB32);
    auto *pixel = reinterpret_cast<QRgb *>(image.bits());
    for (const int count : counts)
        *pixel++ = qRgba(color.red(), color.green(), color.blue(),
                         count == 0 ? 0 : int(110 + 145 * std::sqrt(float(count) / most)));
    painter.drawImage(m_area, image);
}

void MarkPainter::paintBlock(QPainter &painter, const QPalette &palette, const ChartPoint &point,
                             const QRectF &block) const
{
    if (block.width() < 0.5 || block.isEmpty())
        return;
    // Tinted towards the background, so that the text colour reads on every block.
    const QColor color = point.color.isValid() ? point.color : Theme::ink(palette, 0.45);
    painter.fillRect(block.adjusted(0, 0, block.width() > 3 ? -1 : 0, 0), translucent(color, 0.5F));
    const QFontMetrics metrics = painter.fontMetrics();
    if (block.width() < 4 * metrics.averageCharWidth() || block.height() < metrics.ascent())
        return;
    painter.setPen(Theme::ink(palette, 1));
    painter.drawText(
        QPointF(block.left() + 3,
                block.center().y() + (metrics.ascent() - metrics.descent()) / 2.0),
        metrics.elidedText(printable(point.label), Qt::ElideRight, int(block.width()) - 7));
}

void MarkPainter::paintMarks(QPainter &painter, const QPalette &palette) const
{
    for (qsizetype index = 0; index < m_spec->series.size(); ++index) {
        const ChartSeries &series = m_spec->series[index];
        const QColor color = colorOf(series, palette);
        for (qsizetype point = 0; point < series.points.size(); ++point) {
            const QRectF mark = areaOf(index, point);
            const QRectF visible = mark & m_area;
            if (series.style == ChartSeries::Blocks) {
                paintBlock(painter, palette, series.points[point], visible);
            } else if (series.style == ChartSeries::Bars && !visible.isEmpty()) {
                painter.fillRect(visible, color);
            } else if (series.style == ChartSeries::Points && m_area.contains(mark.topLeft())) {
                painter.setPen(QPen(color, 0.6));
                painter.setBrush(translucent(color, 0.6F));
                drawMarker(painter, mark.topLeft(), series.points[point].size,
                           series.points[point].marker);
            }
        }
    }
}

void MarkPainter::paintLabels(QPainter &painter, const QPalette &palette,
                              const ChartSelection &selection) const
{
    const QFontMetrics metrics = painter.fontMetrics();
    const QPen outline(Theme::ink(palette, 1), 1.6);
    painter.setBrush(Qt::NoBrush);
    QList<QRectF> labels;
    for (qsizetype series = 0; series < m_spec->series.size(); ++series) {
        const bool isBlock = m_spec->series[series].style == ChartSeries::Blocks;
        const bool isBar = !m_bars[series].isEmpty();
        for (qsizetype index = 0; index < m_spec->series[series].points.size(); ++index) {
            const ChartPoint &point = m_spec->series[series].points[index];
            const QRectF mark = areaOf(series, index);
            if (!m_area.adjusted(-1, 0, 1, 0).contains(mark.center()))
                continue;
            painter.setPen(outline);
            if (isBlock ? point.layers == selection.layers : selection.rows.contains(point.row))
                isBar ? painter.drawRect(mark)
                      : painter.drawEllipse(mark.center(), point.size / 2 + 3, point.size / 2 + 3);
            if (point.label.isEmpty() || isBlock)
                continue;

            const QRectF label =
                placeLabel(QRectF(0, 0, metrics.horizontalAdvance(point.label), metrics.height()),
                           mark, m_area, isBar, point.x < 0);
            const bool isInside = isBar && label.intersects(mark);
            const auto overlaps = [&](const QRectF &other) { return other.intersects(label); };
            if (!m_area.adjusted(0, -2, 0, 2).contains(label)
                || std::ranges::any_of(labels, overlaps)
                || (isInside && label.width() + 8 > mark.width()))
                continue;
            if (!isBar)
                painter.fillRect(label, palette.base()); // Lines may pass behind it.
            painter.setPen(isInside ? QColor(Qt::white) : outline.color());
            painter.drawText(QPointF(label.left(), label.top() + metrics.ascent()), point.label);
            labels += label;
        }
    }
}

} // namespace Layerscope
