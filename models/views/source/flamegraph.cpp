#include "flamegraph.h"

#include "colors.h"
#include "flamelayout.h"
#include "hostplace.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

std::vector<SizedNode> sizedNodes(const CallTree &tree, CallMeasure measure)
{
    std::vector<SizedNode> nodes;
    nodes.reserve(tree.nodes.size());
    for (const CallTree::Node &node : tree.nodes)
        nodes.push_back({node.parent, timeOf(node.total, measure)});
    return nodes;
}

} // namespace

double timeOf(const CallCosts &costs, CallMeasure measure)
{
    switch (measure) {
    case CallMeasure::GpuAndIdle: return costs.gpuS + costs.idleS();
    case CallMeasure::Gpu: return costs.gpuS;
    case CallMeasure::Idle: return costs.idleS();
    case CallMeasure::Host: break;
    }
    return costs.hostS;
}

CallTree bottomUp(const CallTree &tree, CallMeasure measure)
{
    CallTree turned{{tree.nodes.front()}, tree.hasFunctions};
    QHash<std::pair<int, QString>, int> children;
    for (const CallTree::Node &spender : std::span(tree.nodes).subspan(1)) {
        if (timeOf(spender.own, measure) == 0)
            continue;
        int parent = 0;
        for (const CallTree::Node *caller = &spender; caller->parent >= 0;
             caller = &tree.nodes[caller->parent]) {
            int &child = children[{parent, caller->name}];
            if (child == 0) {
                child = int(turned.nodes.size());
                turned.nodes.push_back({caller->name, parent, turned.nodes[parent].depth + 1});
            }
            CallTree::Node &node = turned.nodes[parent = child];
            node.total += spender.own;
            node.calls += spender.calls;
            node.longest = std::ranges::max(node.longest, spender.longest, {}, &TimeSpan::lengthNs);
        }
    }
    return turned;
}

CallTree pruned(const CallTree &tree, CallMeasure measure)
{
    CallTree kept{.hasFunctions = tree.hasFunctions};
    for (const FlameBox &box : flameBoxes(sizedNodes(tree, measure)))
        kept.nodes.emplace_back(tree.nodes[box.node]).parent = box.parent;
    return kept;
}

ChartSpec flameGraph(const CallTree &tree, CallMeasure measure, const RunView &run,
                     const Caption &caption)
{
    const QStringList titles = {Tr::tr("GPU time launched and idle time caused"),
                                Tr::tr("GPU time launched"), Tr::tr("Idle time caused"),
                                Tr::tr("Time on the host")};
    ChartSpec spec{caption, {titles[qsizetype(measure)], Unit::Seconds}};
    if (tree.nodes.size() < 2)
        return spec;
    const bool isOfHost = measure == CallMeasure::Host;
    ChartSeries working{isOfHost ? QString() : Tr::tr("Mostly launches GPU work"),
                        ChartSeries::Blocks, kernelColor(KernelCategory::Matmul)};
    ChartSeries waiting{Tr::tr("Mostly keeps the GPU waiting"), ChartSeries::Blocks,
                        idleColor(IdleCause::Operators)};

    const std::vector<SizedNode> sizes = sizedNodes(tree, measure);
    for (const FlameBox &box : drawnFlameBoxes(sizes)) {
        const CallTree::Node &node = tree.nodes[box.node];
        const double timeS = sizes[box.node].size;
        const bool waits =
            measure == CallMeasure::Idle
            || (measure == CallMeasure::GpuAndIdle && node.total.idleS() > node.total.gpuS);
        ChartSeries &series = waits ? waiting : working;
        series.points += ChartPoint{
            .x = timeS,
            .y = double(box.depth),
            .toolTip =
                QString("%1\n%2 · %3")
                    .arg(node.name, formatTime(timeS), formatShare(timeS / sizes.front().size)),
            .label = describeFrame(node.name),
            .layers = {run.id,
                       {},
                       node.longest.isEmpty() ? std::nullopt : std::optional(node.longest)},
            .start = box.start,
            .color = series.color};
        spec.y.categories.resize(std::max<qsizetype>(spec.y.categories.size(), box.depth + 1));
    }
    spec.series = {working, waiting};
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
