#include "graphpainter.h"

#include "tablewriter.h"
#include "theme.h"

#include <QPainter>
#include <QPainterPath>

namespace Layerscope {
namespace {

using Kind = GraphBox::Kind;

constexpr double textInset = 7;
const QColor conversionColor(0x0091D5);

// Returns the width that it took.
double writeLine(QPainter &painter, const QRectF &line, const QString &text,
                 Qt::TextElideMode elision = Qt::ElideRight, Qt::Alignment side = Qt::AlignLeft)
{
    const QFontMetricsF metrics(painter.font());
    const QString shown = metrics.elidedText(printable(text), elision, line.width());
    const double width = metrics.horizontalAdvance(shown);
    painter.drawText(QPointF(side == Qt::AlignRight ? line.right() - width : line.left(),
                             line.center().y() + (metrics.ascent() - metrics.descent()) / 2),
                     shown);
    return width;
}

// As far as it lies between the area's top and bottom.
void addSegment(QPainterPath &path, QPointF from, QPointF to, const QRectF &area)
{
    const double top = std::max(from.y(), area.top());
    const double bottom = std::min(to.y(), area.bottom());
    const int steps = from.x() == to.x() ? 1 : 16;
    for (int step = 0; step <= steps; ++step) {
        const double y = top + (bottom - top) * step / steps;
        // It has turned before the end, so that it arrives upright, as its arrow does.
        const double turned = std::min((y - from.y()) / std::max(to.y() - from.y() - 5, 1.0), 1.0);
        const QPointF point(from.x() + (to.x() - from.x()) * turned * turned * (3 - 2 * turned), y);
        if (path.elementCount() == 0)
            path.moveTo(point);
        else
            path.lineTo(point);
    }
}

} // namespace

QColor searchColor()
{
    return {0x009E73};
}

GraphPainter::GraphPainter(const GraphScene &scene, const QFont &font, QPalette palette)
    : m_scene(scene)
    , m_titleFont(font)
    , m_palette(std::move(palette))
{
    // Hinted text would not grow evenly with the zoom.
    m_titleFont.setHintingPreference(QFont::PreferNoHinting);
    m_titleFont.setPixelSize(12);
    m_smallFont = m_titleFont;
    m_smallFont.setPixelSize(10);
}

void GraphPainter::paint(QPainter &painter, const QRectF &area, double zoom,
                         const QSet<int> &picked) const
{
    constexpr double leastLegible = 0.3;
    painter.setRenderHint(QPainter::Antialiasing);
    QList<int> inView;
    for (int index = 0; index < std::ssize(m_scene.boxes); ++index) {
        if (m_scene.boxes[index].rect.intersects(area))
            inView += index;
    }
    const auto paintShapes = [&](bool ofOpenModules) {
        for (const int index : std::as_const(inView)) {
            if ((m_scene.boxes[index].kind == Kind::OpenModule) == ofOpenModules)
                paintShape(painter, m_scene.boxes[index], area);
        }
    };
    paintShapes(true);
    for (const GraphRoute &route : m_scene.routes)
        paintRoute(painter, route, area, QPen(Theme::ink(m_palette, 0.55), 1.2));
    for (const GraphRoute &route : m_scene.routes) {
        if (picked.contains(route.from) || picked.contains(route.to))
            paintRoute(painter, route, area, QPen(m_palette.highlight(), 2.2));
    }
    paintShapes(false);
    for (const int index : std::as_const(inView)) {
        const GraphBox &box = m_scene.boxes[index];
        if (picked.contains(index) || box.isMatch)
            paintMark(painter, box,
                      picked.contains(index) ? Theme::ink(m_palette, 1) : searchColor(), zoom);
        if (zoom >= leastLegible
            && (box.kind != Kind::OpenModule
                || box.rect.top() + GraphBox::headerHeight > area.top()))
            paintText(painter, box);
    }
}

void GraphPainter::paintRoute(QPainter &painter, const GraphRoute &route, const QRectF &area,
                              const QPen &pen) const
{
    const QPolygonF &points = route.points;
    if (points.first().y() > area.bottom() || points.last().y() < area.top())
        return;
    QPainterPath path;
    for (qsizetype index = 1; index < points.size(); ++index) {
        if (points[index].y() > area.top() && points[index - 1].y() < area.bottom())
            addSegment(path, points[index - 1], points[index], area);
    }
    painter.strokePath(path, pen);
    const QPointF tip = route.arrow == GraphRoute::Arrow::AtEnd ? points.last() : points.first();
    if (route.arrow == GraphRoute::Arrow::None || !area.contains(tip))
        return;
    const double back = route.arrow == GraphRoute::Arrow::AtEnd ? -6 : 6;
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.brush());
    painter.drawPolygon(QPolygonF{tip, tip + QPointF(-3.5, back), tip + QPointF(3.5, back)});
}

void GraphPainter::paintShape(QPainter &painter, const GraphBox &box, const QRectF &area) const
{
    const QRectF &rect = box.rect;
    const bool isHollow = !box.color.isValid();
    painter.setBrush(isHollow ? m_palette.base() : QBrush(box.color));
    painter.setPen(QPen(Theme::ink(m_palette, isHollow ? 0.5 : 0.7), 1));
    switch (box.kind) {
    case Kind::Node: painter.drawRoundedRect(rect, 4, 4); break;
    case Kind::Input: painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2); break;
    case Kind::Fused:
        painter.setPen(QPen(Theme::ink(m_palette, 0.85), 1.8));
        painter.drawRoundedRect(rect, 4, 4);
        break;
    case Kind::Conversion:
        painter.setPen(QPen(conversionColor, 2.5));
        painter.drawPolygon(QPolygonF{rect.topLeft() + QPointF(6, 0), rect.topRight(),
                                      rect.bottomRight() - QPointF(6, 0), rect.bottomLeft()});
        break;
    case Kind::FoldedModule: // A stack of cards.
        painter.drawRect(rect.adjusted(3, 3, 0, 0));
        painter.drawRect(rect.adjusted(0, 0, -3, -3));
        break;
    case Kind::OpenModule: {
        QColor tint = Theme::ink(m_palette, 1);
        tint.setAlphaF(0.04F);
        const QRectF part = rect & area;
        painter.fillRect(part, tint);
        painter.setPen(QPen(Theme::ink(m_palette, 0.35), 1));
        for (const double x : {rect.left(), rect.right()}) {
            if (x >= area.left() && x <= area.right())
                painter.drawLine(QLineF(x, part.top(), x, part.bottom()));
        }
        for (const double y : {rect.top(), rect.bottom()}) {
            if (y >= area.top() && y <= area.bottom())
                painter.drawLine(QLineF(part.left(), y, part.right(), y));
        }
        break;
    }
    }
}

void GraphPainter::paintText(QPainter &painter, const GraphBox &box) const
{
    const QRectF &rect = box.rect;
    painter.setFont(m_smallFont);
    painter.setPen(Theme::ink(m_palette, 0.7));
    const QRectF label(box.axisX + 4, rect.bottom() + 1, rect.right() - box.axisX + 8,
                       GraphBox::labelHeight - 1);
    if (!box.shape.isEmpty())
        writeLine(painter, label, box.shape);
    if (!box.stub.isEmpty())
        writeLine(painter, label.translated(0, -rect.height() - GraphBox::labelHeight), box.stub,
                  Qt::ElideMiddle);

    if (box.color.isValid())
        painter.setPen(qGray(box.color.rgb()) < 140 ? Qt::white : Qt::black);
    else
        painter.setPen(Theme::ink(m_palette, 0.85));
    const double inset =
        textInset + (box.kind == Kind::Conversion || box.kind == Kind::Input ? 3 : 0);
    QRectF line(rect.left() + inset, rect.top() + 2, rect.width() - 2 * inset, 16);
    QRectF second = line.translated(0, 16);
    QFont titleFont = m_titleFont;
    titleFont.setBold(box.isModule());
    QRectF &valueLine = box.kind == Kind::OpenModule || box.kind == Kind::Fused ? line : second;
    painter.setFont(m_titleFont);
    if (!box.value.isEmpty())
        valueLine.setRight(
            valueLine.right() - 5
            - writeLine(painter, valueLine, box.value, Qt::ElideRight, Qt::AlignRight));
    painter.setFont(titleFont);
    if (box.canFold)
        line.setLeft(line.left()
                     + writeLine(painter, line, box.kind == Kind::OpenModule ? "▾ " : "▸ "));
    writeLine(painter, line, box.title,
              box.kind == Kind::Conversion ? Qt::ElideMiddle : Qt::ElideLeft);
    painter.setFont(m_smallFont);
    if (box.kind == Kind::Fused)
        paintMembers(painter, box.details, second.adjusted(0, 1, 0, 0));
    else if (!box.details.isEmpty())
        writeLine(painter, second, box.details.first());
}

void GraphPainter::paintMembers(QPainter &painter, const QStringList &types, QRectF line) const
{
    constexpr double leastWidth = 30;
    const QFontMetricsF metrics(painter.font());
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(painter.pen().color(), 0.6));
    const qsizetype fitting = std::max(qsizetype(line.width() / leastWidth), qsizetype(1));
    const QStringList names = types.size() <= fitting
                                  ? types
                                  : types.first(fitting - 1)
                                        << '+' + QString::number(types.size() - fitting + 1);
    for (qsizetype index = 0; index < names.size(); ++index) {
        // A long name leaves the later ones their room.
        double room = line.width();
        for (const QString &later : names.sliced(index + 1))
            room -= std::min(metrics.horizontalAdvance(later) + 7, leastWidth + 4);
        const QRectF chip(
            line.topLeft(),
            QSizeF(std::min(metrics.horizontalAdvance(names[index]) + 5, room), line.height()));
        painter.drawRoundedRect(chip, 3, 3);
        writeLine(painter, chip.adjusted(2, 0, -2, 0), names[index]);
        line.setLeft(chip.right() + 2);
    }
}

void GraphPainter::paintMark(QPainter &painter, const GraphBox &box, const QColor &color,
                             double zoom) const
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(color, std::max(2.0, 2 / zoom)));
    painter.drawRoundedRect(box.rect.marginsAdded(QMarginsF() + 3), 5, 5);
}

} // namespace Layerscope
