#include "flamegraph.h"

#include "colors.h"
#include "hostplace.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

constexpr double smallestShare = 1e-3;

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
    const auto sizeOf = [&](int node) { return timeOf(tree.nodes[node].total, measure); };
    std::vector<std::vector<int>> children(tree.nodes.size());
    for (int node = 1; node < std::ssize(tree.nodes); ++node) {
        if (sizeOf(node) > smallestShare * sizeOf(0))
            children[tree.nodes[node].parent].push_back(node);
    }
    CallTree kept{.hasFunctions = tree.hasFunctions};
    for (std::vector<std::pair<int, int>> pending = {{0, -1}}; !pending.empty();) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        kept.nodes.emplace_back(tree.nodes[node]).parent = parent;
        std::ranges::stable_sort(children[node], {}, sizeOf);
        for (const int child : children[node])
            pending.emplace_back(child, int(kept.nodes.size()) - 1);
    }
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

    // Callers that hold all of the time only lead to the answer, so the last of them is the top.
    const auto sizeOf = [&](size_t node) { return timeOf(tree.nodes[node].total, measure); };
    size_t top = 0;
    while (top + 1 < tree.nodes.size() && tree.nodes[top + 1].parent == int(top)
           && sizeOf(top + 1) > 0.98 * sizeOf(0))
        ++top;
    const int topDepth = tree.nodes[top].depth;
    std::vector<double> nextStartsS(tree.nodes.size());
    for (size_t index = top; index < tree.nodes.size(); ++index) {
        const CallTree::Node &node = tree.nodes[index];
        if (index > top && node.depth <= topDepth)
            break;
        const double timeS = sizeOf(index);
        const double startS = index == top ? 0 : nextStartsS[node.parent];
        nextStartsS[index] = startS;
        if (index > top)
            nextStartsS[node.parent] += timeS;
        const bool waits =
            measure == CallMeasure::Idle
            || (measure == CallMeasure::GpuAndIdle && node.total.idleS() > node.total.gpuS);
        ChartSeries &series = waits ? waiting : working;
        series.points += ChartPoint{
            .x = timeS,
            .y = double(node.depth - topDepth),
            .toolTip = QString("%1\n%2 · %3")
                           .arg(node.name, formatTime(timeS), formatShare(timeS / sizeOf(0))),
            .label = describeFrame(node.name),
            .layers = {run.id,
                       {},
                       node.longest.isEmpty() ? std::nullopt : std::optional(node.longest)},
            .start = startS,
            .color = series.color};
        spec.y.categories.resize(
            std::max<qsizetype>(spec.y.categories.size(), node.depth - topDepth + 1));
    }
    spec.series = {working, waiting};
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
