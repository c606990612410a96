#include "stacktree.h"

#include "tr.h"

namespace Layerscope::Memory {

StackTree::StackTree(const State &state, Frames frames)
    : nodes(1)
    , names(Tr::tr("All"))
    , holdings{{.blocks = 0}}
{
    const CallStacks &stacks = *state.use->stacks;
    QHash<std::pair<int, QString>, int> children;
    const auto childOf = [&](int parent, const QString &name) {
        int &child = children[{parent, name}];
        if (child == 0) {
            child = int(nodes.size());
            nodes.push_back({parent});
            names += name;
            holdings.push_back({.blocks = 0});
        }
        return child;
    };
    for (const Holding &holding : state.holdings) {
        int node = 0;
        for (const NodeId step : stacks.pathTo(stacks[holding.stack].node)) {
            const Frame &frame = stacks[stacks[step].frame];
            if (frames == Frames::All || frame.kind != Frame::Kind::Framework)
                node = childOf(node, frame.name);
        }
        if (node == 0)
            node = childOf(0, stacks.ownerOf(holding.stack).name);
        for (; node >= 0; node = nodes[node].parent) {
            nodes[node].size += holding.bytes;
            holdings[node].add(holding);
        }
    }
    for (Holding &holding : holdings)
        holding.dropRepeatedLayers();
}

} // namespace Layerscope::Memory
