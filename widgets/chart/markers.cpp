#include "markers.h"

#include "colors.h"
#include "theme.h"

#include <QPainter>
#include <QPixmapCache>

#include <cmath>
#include <numbers>

namespace Layerscope {
namespace {

struct MarkerShape
{
    int corners;
    double turn; // In corners.
    double outer; // The radii of the even and the odd corners, against the size.
    double inner;
};

// Circle, square, triangle, diamond, triangle pointing down, star, cross, triangle pointing right.
constexpr std::array<MarkerShape, 8> markerShapes = {{{0, 0, 0, 0},
                                                      {4, 0.5, 0.63, 0.63},
                                                      {3, 0, 0.72, 0.72},
                                                      {4, 0, 0.68, 0.68},
                                                      {3, 1.5, 0.72, 0.72},
                                                      {10, 0, 0.78, 0.35},
                                                      {8, 1, 0.8, 0.28},
                                                      {3, 0.75, 0.72, 0.72}}};

} // namespace

QColor colorOf(const ChartSeries &series, const QPalette &palette)
{
    return series.color.isValid() ? series.color : Theme::ink(palette, 0.6);
}

QPen linePen(const ChartSeries &series, const QPalette &palette)
{
    constexpr std::array limits = {Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    const QColor color = colorOf(series, palette);
    if (series.style == ChartSeries::DashedLine)
        return {color, 1.2, Qt::DashLine};
    return series.style == ChartSeries::Limit
               ? QPen(color, 1.6, limits[series.marker % limits.size()])
               : QPen(color, 2);
}

void drawMarker(QPainter &painter, QPointF centre, double size, int marker, const QColor &color,
                ChartPoint::Accent accent, const QPalette &palette)
{
    using enum ChartPoint::Accent;
    const QColor paper = palette.color(QPalette::Base);
    painter.setPen(QPen(color, 0.6));
    painter.setBrush(color);
    if (accent == Best) {
        painter.setPen(QPen(Theme::ink(palette, 1), 1.5));
    } else if (accent == SetAside) {
        painter.setPen(QPen(Theme::ink(palette, 0.45), 1));
        painter.setBrush(Theme::ink(palette, 0.22));
    } else if (accent == Estimated) {
        painter.setPen(QPen(color, 1.5));
        painter.setBrush(paper);
    }

    const MarkerShape &shape = markerShapes[marker % markerShapes.size()];
    if (shape.corners == 0) {
        painter.drawEllipse(centre, size / 2, size / 2);
        return;
    }
    QPolygonF polygon;
    for (int corner = 0; corner < shape.corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (corner + shape.turn) / shape.corners;
        polygon += centre
                   + QPointF(std::sin(angle), -std::cos(angle)) * size
                         * (corner % 2 == 0 ? shape.outer : shape.inner);
    }
    painter.drawPolygon(polygon);
}

void drawCross(QPainter &painter, QPointF centre, const QColor &color)
{
    painter.setPen(QPen(color, 1.2));
    painter.drawLine(centre + QPointF(-3, -3), centre + QPointF(3, 3));
    painter.drawLine(centre + QPointF(-3, 3), centre + QPointF(3, -3));
}

void drawRange(QPainter &painter, const QLineF &line, const QRectF &area, const QColor &color)
{
    if (!QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects(area))
        return;
    const auto inside = [&](QPointF end) {
        return QPointF(std::clamp(end.x(), area.left(), area.right()),
                       std::clamp(end.y(), area.top(), area.bottom()));
    };
    painter.setPen(QPen(color, 1.4));
    painter.drawLine(inside(line.p1()), inside(line.p2()));
    const QPointF cap = std::abs(line.dy()) > std::abs(line.dx()) ? QPointF(4, 0) : QPointF(0, 4);
    for (const QPointF end : {line.p1(), line.p2()}) {
        if (area.contains(end))
            painter.drawLine(end - cap, end + cap);
    }
}

QIcon runIcon(const RunView &run)
{
    const QString key = QString("run %1 %2").arg(run.style).arg(runColor(run).rgb());
    QPixmap pixmap;
    if (!QPixmapCache::find(key, &pixmap)) {
        pixmap = QPixmap(64, 64); // Large enough for any screen's scale.
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        drawMarker(painter, {32, 32}, 40, run.style, runColor(run), ChartPoint::Accent::None, {});
        painter.end();
        QPixmapCache::insert(key, pixmap);
    }
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected); // Else it would be tinted.
    return icon;
}

} // namespace Layerscope
