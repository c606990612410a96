#include "flamelayout.h"

#include <algorithm>
#include <ranges>

namespace Layerscope {

std::vector<FlameBox> flameBoxes(const std::vector<SizedNode> &nodes)
{
    const auto sizeOf = [&](int node) { return nodes[node].size; };
    std::vector<std::vector<int>> children(nodes.size());
    for (int node = 1; node < std::ssize(nodes); ++node) {
        if (sizeOf(node) > 1e-3 * sizeOf(0))
            children[nodes[node].parent].push_back(node);
    }
    std::vector<FlameBox> boxes;
    for (std::vector<FlameBox> pending(1); !pending.empty();) {
        const FlameBox box = boxes.emplace_back(pending.back());
        pending.pop_back();
        std::ranges::stable_sort(children[box.node], std::greater(), sizeOf);
        double start = box.start;
        for (const int child : children[box.node]) {
            pending.push_back({child, int(boxes.size()) - 1, box.depth + 1, start});
            start += sizeOf(child);
        }
        std::reverse(pending.end() - std::ssize(children[box.node]), pending.end());
    }
    return boxes;
}

std::vector<FlameBox> drawnFlameBoxes(const std::vector<SizedNode> &nodes)
{
    const std::vector<FlameBox> boxes = flameBoxes(nodes);
    int top = 0;
    while (top + 1 < std::ssize(boxes) && boxes[top + 1].parent == top
           && nodes[boxes[top + 1].node].size > 0.98 * nodes.front().size)
        ++top;
    std::vector<FlameBox> drawn;
    for (const FlameBox &box : boxes | std::views::drop(top)) {
        if (!drawn.empty() && box.depth <= top)
            break;
        drawn.push_back({box.node, box.parent - top, box.depth - top, box.start});
    }
    return drawn;
}

} // namespace Layerscope
