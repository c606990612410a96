#pragma once

#include "chartspec.h"

#include <QIcon>
#include <QPalette>
#include <QPen>

namespace Layerscope {

// Blocks are tinted towards the background, so that the text colour reads on every one.
constexpr float blockOpacity = 0.5F;

QColor colorOf(const ChartSeries &series, const QPalette &palette);
QPen linePen(const ChartSeries &series, const QPalette &palette);

// Shapes differ as well as colours do, for grey print and colour-blind readers.
void drawMarker(QPainter &painter, QPointF centre, double size, int marker, const QColor &color,
                ChartPoint::Accent accent, const QPalette &palette);
void drawCross(QPainter &painter, QPointF centre, const QColor &color);
// A level line with a tick at each end, as far as it is within the area.
void drawRange(QPainter &painter, const QLineF &line, const QRectF &area, const QColor &color);
// The run's marker in its colour, as every chart draws it.
QIcon runIcon(const RunView &run);

} // namespace Layerscope
