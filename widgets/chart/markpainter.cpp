#include "markpainter.h"

#include "markers.h"
#include "tablewriter.h"
#include "theme.h"

#include <QPainter>

#include <cmath>

namespace Layerscope {
namespace {

constexpr double reach = 10;
constexpr qsizetype fewestLetters = 9; // Of a shortened label; fewer would name nothing.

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

double sizeOf(const ChartPoint &point)
{
    return point.accent == ChartPoint::Accent::Best        ? 12
           : point.accent == ChartPoint::Accent::Estimated ? 9
                                                           : point.size;
}

bool hasMarkers(const ChartSeries &series)
{
    return series.style == ChartSeries::Points || series.style == ChartSeries::Line
           || series.style == ChartSeries::Area;
}

// A label that had to move away from its point could be taken for a neighbour's.
void paintLeader(QPainter &painter, QPointF point, double radius, const QRectF &label)
{
    const QLineF leader(point, {std::clamp(point.x(), label.left(), label.right()),
                                std::clamp(point.y(), label.top(), label.bottom())});
    if (leader.length() > radius + label.height() / 2)
        painter.drawLine(leader.pointAt(radius / leader.length()), leader.p2());
}

} // namespace

double MarkPainter::Scale::operator()(double value) const
{
    return origin + factor * (isLogarithmic ? std::log(value) : value);
}

MarkPainter::MarkPainter(const ChartSpec *spec, const ChartStyle &style)
    : m_spec(spec)
    , m_style(style)
    , m_bars(layOutBars(*spec, style))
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
        if (m_spec->series[series].style == ChartSeries::Crosses)
            return {QPointF(m_x(own.x), m_area.top() + 6), QSizeF(0, 0)};
        return {pixelOf({own.x, own.y + markOffset(m_style)}), QSizeF(0, 0)};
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

    const QColor color = point.color.isValid() ? point.color : Theme::ink(palette, 0.45);
    painter.fillRect(block.adjusted(0, 0, block.width() > 3 ? -1 : 0, 0),
                     translucent(color, color.alphaF() * blockOpacity));
    const QFontMetrics metrics = painter.fontMetrics();
    if (block.height() < metrics.ascent()
        || block.width() < 7 + metrics.horizontalAdvance(point.label.left(fewestLetters)))
        return;
    painter.setPen(Theme::ink(palette, 1));
    painter.drawText(
        QPointF(block.left() + 3,
                block.center().y() + (metrics.ascent() - metrics.descent()) / 2.0),
        metrics.elidedText(printable(point.label), Qt::ElideRight, int(block.width()) - 7));
}

bool MarkPainter::isInView(const QRectF &mark) const
{
    return m_area.adjusted(-1, 0, 1, 1).contains(mark.center());
}

void MarkPainter::paintMarks(QPainter &painter, const QPalette &palette) const
{
    for (qsizetype index = 0; index < m_spec->series.size(); ++index) {
        const ChartSeries &series = m_spec->series[index];
        // The points of a scatter lie on each other, and should show through.
        const bool isScatter =
            series.style == ChartSeries::Points && m_spec->y.categories.isEmpty();
        for (qsizetype number = 0; number < series.points.size(); ++number) {
            const ChartPoint &point = series.points[number];
            const QColor color = point.color.isValid() ? point.color : colorOf(series, palette);
            const QRectF mark = areaOf(index, number);
            const QRectF visible = mark & m_area;
            if (series.style == ChartSeries::Blocks) {
                paintBlock(painter, palette, point, visible);
            } else if (series.style == ChartSeries::Bars && !visible.isEmpty()) {
                const bool hasBorder = m_spec->series.size() > 1 && visible.width() > 3;
                painter.fillRect(visible.adjusted(0, 0, hasBorder ? -1 : 0, 0), color);
                if (!point.whisker.isNull())
                    drawRange(painter, whiskerOf(point), m_area, Theme::ink(palette, 0.9));
            } else if (series.style == ChartSeries::Ranges) {
                drawRange(painter, {m_x(point.start), mark.y(), mark.x(), mark.y()}, m_area,
                          Theme::ink(palette, 0.9));
            } else if (series.style == ChartSeries::Crosses && isInView(mark)) {
                drawCross(painter, mark.center(), color);
            } else if (hasMarkers(series) && isInView(mark)) {
                if (const QLineF whisker = whiskerOf(point); whisker.length() > sizeOf(point) / 2)
                    drawRange(painter, whisker, m_area, color);
                drawMarker(
                    painter, mark.center(), sizeOf(point), point.marker.value_or(series.marker),
                    isScatter && series.points.size() > 1 ? translucent(color, 0.65F) : color,
                    point.accent, palette);
            }
        }
    }
}

QLineF MarkPainter::whiskerOf(const ChartPoint &point) const
{
    return point.whisker.isNull()
               ? QLineF()
               : QLineF(pixelOf(point.whisker.p1() + QPointF(0, markOffset(m_style))),
                        pixelOf(point.whisker.p2() + QPointF(0, markOffset(m_style))));
}

void MarkPainter::paintSelection(QPainter &painter, const QPalette &palette,
                                 const ChartSelection &selection) const
{
    painter.setPen(QPen(Theme::ink(palette, 1), 1.6));
    painter.setBrush(Qt::NoBrush);
    for (qsizetype series = 0; series < m_spec->series.size(); ++series) {
        const bool isBlock = m_spec->series[series].style == ChartSeries::Blocks;
        for (qsizetype index = 0; index < m_spec->series[series].points.size(); ++index) {
            const ChartPoint &point = m_spec->series[series].points[index];
            if (isBlock ? point.layers != selection.layers : !selection.rows.contains(point.row))
                continue;
            if (const QRectF mark = areaOf(series, index); !m_bars[series].isEmpty())
                painter.drawRect(mark);
            else
                painter.drawEllipse(mark.center(), sizeOf(point) / 2 + 4, sizeOf(point) / 2 + 4);
        }
    }
}

LabelPlacer MarkPainter::labelPlacer() const
{
    LabelPlacer placer(m_area);
    for (qsizetype index = 0; index < m_spec->series.size(); ++index) {
        const ChartSeries &series = m_spec->series[index];
        const bool isLine = series.style == ChartSeries::Line || series.isCalculated();
        for (qsizetype point = 0; point < series.points.size() && m_bars[index].isEmpty();
             ++point) {
            const double radius = sizeOf(series.points[point]) * 0.6;
            if (hasMarkers(series))
                placer.keepFree(areaOf(index, point).adjusted(-radius, -radius, radius, radius));
            if (isLine && point > 0)
                placer.avoid({areaOf(index, point - 1).center(), areaOf(index, point).center()});
        }
    }
    return placer;
}

void MarkPainter::paintLabels(QPainter &painter, const QPalette &palette) const
{
    const QFontMetricsF metrics(painter.font());
    const auto write = [&](QPointF corner, const QString &text) {
        painter.drawText(corner + QPointF(0, metrics.ascent()), text);
    };
    painter.setPen(Theme::ink(palette, 0.85));
    for (qsizetype row = 0; row < m_spec->y.categories.size() && m_style.hasLabelsAbove; ++row)
        write({m_area.left() + LabelPlacer::gap,
               m_y(row + markOffset(m_style) - barThickness(m_style) / 2) - metrics.height() - 1},
              metrics.elidedText(printable(m_spec->y.categories[row]), Qt::ElideMiddle,
                                 m_area.width() - LabelPlacer::gap));

    QList<std::pair<qsizetype, qsizetype>> labelled;
    for (qsizetype series = 0; series < m_spec->series.size(); ++series) {
        const ChartSeries &own = m_spec->series[series];
        for (qsizetype index = 0; index < own.points.size() && own.style != ChartSeries::Blocks;
             ++index) {
            // Where room is short, the answer's own label gets it.
            if (!own.points[index].label.isEmpty() && isInView(areaOf(series, index)))
                labelled.insert(
                    own.points[index].accent == ChartPoint::Accent::Best ? 0 : labelled.size(),
                    {series, index});
        }
    }
    if (labelled.isEmpty())
        return;

    LabelPlacer placer = labelPlacer();
    for (const auto &[series, index] : std::as_const(labelled)) {
        const ChartPoint &point = m_spec->series[series].points[index];
        const QString text = printable(fittingLabel(point, painter.fontMetrics(), m_area.width()));
        const QSizeF size(metrics.horizontalAdvance(text), metrics.height());
        QRectF mark = areaOf(series, index);
        if (const QLineF whisker = whiskerOf(point); !m_bars[series].isEmpty())
            mark.setRight(std::max({mark.right(), whisker.x1(), whisker.x2()}));
        const double radius = sizeOf(point) * 0.6;
        const bool isBar =
            !m_bars[series].isEmpty() || m_spec->series[series].style == ChartSeries::Ranges;
        const auto place =
            isBar ? placer.besideBar(size, mark, point.x < 0)
                  : placer.besidePoint(size, mark.adjusted(-radius, -radius, radius, radius));
        if (!place)
            continue;
        if (placer.crossesLine(*place))
            painter.fillRect(*place, translucent(palette.color(QPalette::Base), 0.85F));
        const QColor bar =
            point.color.isValid() ? point.color : colorOf(m_spec->series[series], palette);
        if (isBar && place->intersects(mark))
            painter.setPen(qGray(bar.rgb()) < 140 ? Qt::white : Qt::black);
        else
            painter.setPen(
                Theme::ink(palette, point.accent == ChartPoint::Accent::SetAside ? 0.6 : 1));
        write(place->topLeft(), text);
        if (!isBar)
            paintLeader(painter, mark.center(), radius, *place);
    }
}

} // namespace Layerscope
