#pragma once

#include "stop.h"

#include <QPolygonF>

#include <vector>

namespace Layerscope::Layered {

struct Node
{
    enum class Pin { None, Top, Bottom }; // At most one node has each.

    // How far it reaches from its axis, on which its edges meet it.
    double left = 0;
    double right = 0;
    double height = 0;
    Pin pin = Pin::None;
};

struct Edge
{
    int from = 0;
    int to = 0;

    auto operator<=>(const Edge &) const = default;
};

// It runs from top to bottom. The far-reaching edges of one node share a trunk, and branch off it.
struct Route
{
    enum class Kind { Edge, Trunk, Reversed };

    QPolygonF points;
    int from = 0;
    int to = -1; // None for a trunk.
    Kind kind = Kind::Edge;
};

struct Layout
{
    std::vector<QPointF> tops; // Of each node's axis. The longest path lies along x = 0.
    std::vector<Route> routes;
    std::vector<Edge> stubs; // Left out, since so many edges reach so far.
    QRectF bounds;
};

// Ranks from top to bottom, in which no two nodes overlap and no edge crosses a node. A cycle is
// broken at its first node. No edge may be given twice, or join a node to itself.
Layout layOut(const std::vector<Node> &nodes, const std::vector<Edge> &edges,
              const std::stop_token &stop = {});

} // namespace Layerscope::Layered
