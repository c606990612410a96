#pragma once

#include "layeredlayout.h"

// The stages of the layered layout, and what they pass on.
namespace Layerscope::Layered {

// A node, or the place where a trunk passes a rank.
struct Vertex
{
    int rank = 0;
    double left = 0;
    double right = 0;
    bool isOfTrunk = false;
    std::vector<int> above; // Its neighbours in the next rank up, and down.
    std::vector<int> below;
    int position = 0; // In its rank: 0 on the spine, negative to the left of it.
    double x = 0;
};

// A source's trunk, and the nodes that its edges lead down to.
struct Bundle
{
    int source = 0;
    std::vector<int> targets;
    bool isReversed = false;
    std::vector<int> trunk; // Vertices, from the rank below the source on.
};

// The spine is the longest path. It stays in one straight line, so the graph cannot drift sideways.
struct Ranks
{
    std::vector<Vertex> vertices; // The nodes come first.
    std::vector<std::vector<int>> members; // Of each rank, from left to right.
    std::vector<int> spine; // A vertex of each rank.
    std::vector<Bundle> bundles;
    std::vector<Edge> stubs;
};

Ranks rankNodes(const std::vector<Node> &nodes, const std::vector<Edge> &edges);
// Sorts each rank so that few edges cross, and sets the positions.
void orderRanks(Ranks &ranks, const std::stop_token &stop);
// Sets each x.
void placeVertices(Ranks &ranks, const std::stop_token &stop);

} // namespace Layerscope::Layered
