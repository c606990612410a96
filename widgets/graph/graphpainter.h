#pragma once

#include "graphscene.h"

#include <QFont>
#include <QPalette>
#include <QSet>

class QPainter;

namespace Layerscope {

// Draws a graph in its own coordinates, for the window and for exports.
class GraphPainter
{
public:
    GraphPainter(const GraphScene &scene, const QFont &font, QPalette palette);

    // Draws the boxes that reach into the area, and cuts edges and open modules to it, since Qt's
    // SVG generator cannot clip. `zoom` is only for leaving out text that could not be read.
    void paint(QPainter &painter, const QRectF &area, double zoom,
               const QSet<int> &picked = {}) const;

private:
    void paintRoute(QPainter &painter, const GraphRoute &route, const QRectF &area,
                    const QPen &pen) const;
    void paintShape(QPainter &painter, const GraphBox &box, const QRectF &area) const;
    void paintText(QPainter &painter, const GraphBox &box) const;
    void paintMembers(QPainter &painter, const QStringList &types, QRectF line) const;
    void paintMark(QPainter &painter, const GraphBox &box, const QColor &color, double zoom) const;

    const GraphScene &m_scene;
    QFont m_titleFont;
    QFont m_smallFont;
    QPalette m_palette;
};

// The colour that marks what a search found.
QColor searchColor();

} // namespace Layerscope
