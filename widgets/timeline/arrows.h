#pragma once

#include "timeline.h"

#include <QPalette>
#include <QRectF>

class QPainter;

namespace Layerscope {

// Draws an edge between the boxes of two events. It leaves and meets them at their borders, and
// passes beneath the labels on its way.
void paintArrow(QPainter &painter, Edge::Kind kind, const QRectF &from, const QRectF &to,
                const std::vector<QRect> &labels, const QPalette &palette);

} // namespace Layerscope
