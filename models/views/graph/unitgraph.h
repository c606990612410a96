#pragma once

#include "figures.h"
#include "graphscene.h"
#include "stop.h"

namespace Layerscope {

// What cannot be opened further: a node, or the nodes that ran as one.
struct GraphUnit
{
    GraphBox::Kind kind = GraphBox::Kind::Node;
    QString name;
    QString module;
    QStringList types; // Of each node.
    QStringList nodeNames;
    QString shapes; // "3×224×224 → 64, 7×7"
    QList<int> layers; // Of the run.
    Figures figures;
};

struct UnitEdge
{
    int from = 0;
    int to = 0;
    std::optional<Shape> shape;
};

struct UnitGraph
{
    std::vector<GraphUnit> units;
    std::vector<UnitEdge> edges;
    int nodes = 0;
    int untimedNodes = 0;
    bool hasPlacedConversions = false; // They have no edges, and go by the order of the rows.
    Figures leftOut; // The rows that have no place in it.
};

bool hasGraph(const RunView &run);
// That of the attached model, if the run has one.
UnitGraph unitGraphOf(const RunView &run, const std::stop_token &stop);

} // namespace Layerscope
