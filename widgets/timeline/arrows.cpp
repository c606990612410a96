#include "arrows.h"

#include <QPainter>
#include <QPainterPath>

namespace Layerscope {

void paintArrow(QPainter &painter, Edge::Kind kind, const QRectF &from, const QRectF &to,
                const std::vector<QRect> &labels, const QPalette &palette)
{
    constexpr double head = 7;
    // A launch acts as it starts, and what is waited for as it ends. A call waits until its end.
    const bool isWait = kind == Edge::Kind::StreamWait || kind == Edge::Kind::Synchronisation;
    const double down = to.top() < from.top() ? -1 : 1;
    const QPointF start(kind == Edge::Kind::Launch ? from.left() : from.right(),
                        down > 0 ? from.bottom() : from.top());
    const QPointF tip(kind == Edge::Kind::Synchronisation ? to.right() : to.left(),
                      down > 0 ? to.top() : to.bottom());
    const QPointF neck = tip - QPointF(0, down * head);
    const QPointF bend(0, down * std::max(std::abs(neck.y() - start.y()) / 2, 2 * head));
    QPainterPath shaft(start);
    shaft.cubicTo(start + bend, neck - bend, neck);

    painter.save();
    QRegion room = painter.clipRegion();
    for (const QRect &label : labels) {
        if (shaft.controlPointRect().adjusted(-2, 0, 2, 0).intersects(label))
            room -= label;
    }
    const QColor color = isWait                         ? QColor(0xEE3311)
                         : kind == Edge::Kind::Backward ? QColor(0xAA44CC)
                                                        : palette.text().color();
    painter.setPen(QPen(palette.base(), 1));
    painter.setBrush(color);
    painter.drawPolygon(
        QPolygonF({tip, neck + QPointF(head * 0.6, 0), neck - QPointF(head * 0.6, 0)}));
    painter.setClipRegion(room);
    painter.strokePath(shaft, QPen(palette.base(), 3.2));
    painter.strokePath(shaft,
                       QPen(color, 1.4, kind == Edge::Kind::Record ? Qt::DotLine : Qt::SolidLine));
    painter.restore();
}

} // namespace Layerscope
