#pragma once

#include <vector>

namespace Layerscope {

// A node of a tree whose root comes first, and whose parents come before their children.
struct SizedNode
{
    int parent = -1;
    double size = 0; // With its children.
};

struct FlameBox
{
    int node = 0;
    int parent = -1; // Among the boxes.
    int depth = 0;
    double start = 0;
};

// Depth first with the largest child first, and without the nodes that hold under a thousandth of
// the whole.
std::vector<FlameBox> flameBoxes(const std::vector<SizedNode> &nodes);
// Those that are drawn. Callers that hold everything only lead to the answer, so the last of them
// is the top.
std::vector<FlameBox> drawnFlameBoxes(const std::vector<SizedNode> &nodes);

} // namespace Layerscope
