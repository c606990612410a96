#pragma once

#include "runview.h"

#include <QColor>
#include <QPolygonF>

namespace Layerscope {

struct GraphBox
{
    enum class Kind { Node, Conversion, Input, Fused, FoldedModule, OpenModule };

    static constexpr double headerHeight = 22; // Of an open module.
    static constexpr double labelHeight = 13; // Of the shape under a box, and of a stub above it.

    Kind kind = Kind::Node;
    QRectF rect;
    double axisX = 0; // Where its edges meet it.
    QString key; // A module's path, or a node's name.
    QString title;
    QString value; // Of what the colours stand for.
    QStringList details; // The second line; for a fused group, each node's type.
    QString shape; // Of its output.
    QString stub; // Names the sources of edges that are not drawn.
    QColor color; // Invalid where the value is not known.
    QString toolTip;
    QList<int> layers;
    int row = -1; // In the view's table.
    bool isMatch = false; // Of the search.
    bool canFold = false;

    bool isModule() const { return kind == Kind::FoldedModule || kind == Kind::OpenModule; }
};

struct GraphRoute
{
    enum class Arrow { None, AtEnd, AtStart };

    QPolygonF points; // From top to bottom. It curves between those that are not in line.
    int from = -1; // Boxes; none at the border of a module, or at the end of a trunk.
    int to = -1;
    Arrow arrow = Arrow::AtEnd;
};

// A graph that has been laid out, in pixels at a zoom of 1.
struct GraphScene
{
    RunId run = RunId::None;
    std::vector<GraphBox> boxes; // A module comes before what is in it.
    std::vector<GraphRoute> routes;
    QRectF bounds;
};

} // namespace Layerscope
