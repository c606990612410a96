#include "holdings.h"

#include "tr.h"

namespace Layerscope::Memory {

void Holding::add(const Holding &other)
{
    bytes += other.bytes;
    blocks = blocks && other.blocks ? std::optional(*blocks + *other.blocks) : std::nullopt;
    std::ranges::transform(byPurpose, other.byPurpose, byPurpose.begin(), std::plus());
    layers += other.layers;
}

void Holding::dropRepeatedLayers()
{
    std::ranges::sort(layers);
    layers.erase(std::ranges::unique(layers).begin(), layers.end());
}

Purpose Holding::purpose() const
{
    return Purpose(std::ranges::max_element(byPurpose) - byPurpose.begin());
}

std::vector<Holding> holdingsAt(const Use &use, Tick tick)
{
    if (!use.hasLifetimes)
        return {};
    std::vector<Holding> holdings(use.stacks->stacks().size());
    double olderBytes = use.levels[tick].allocatedBytes;
    for (const Allocation &block : use.allocations) {
        if (!block.isAliveAt(tick))
            continue;
        Holding &holding = holdings[size_t(block.stack)];
        holding.bytes += double(block.bytes);
        holding.byPurpose[size_t(block.purpose)] += double(block.bytes);
        holding.blocks = holding.blocks.value_or(0) + 1;
        olderBytes -= double(block.bytes);
    }
    if (olderBytes > 0) {
        Holding older{.bytes = olderBytes};
        older.byPurpose[size_t(Purpose::Unclassified)] = olderBytes;
        holdings[size_t(StackId::BeforeRecording)].add(older);
    }
    for (size_t stack = 0; stack < holdings.size(); ++stack) {
        // NOLINTNEXTLINE(*EnumCastOutOfRange): an id is any index, and only the first has a name.
        holdings[stack].stack = StackId(stack);
        if (const int layer = use.stacks->stacks()[stack].layer;
            layer >= 0 && holdings[stack].bytes > 0)
            holdings[stack].layers = {layer};
    }
    std::erase_if(holdings, [](const Holding &holding) { return holding.bytes == 0; });
    std::ranges::stable_sort(holdings, std::greater(), &Holding::bytes);
    return holdings;
}

std::vector<Holding> merged(const std::vector<Holding> &holdings,
                            const std::function<qint64(StackId)> &keyOf)
{
    std::vector<Holding> groups;
    QHash<qint64, size_t> positions;
    for (const Holding &holding : holdings) {
        const qint64 key = keyOf(holding.stack);
        if (const auto known = positions.constFind(key); known != positions.cend()) {
            groups[*known].add(holding);
        } else {
            positions.insert(key, groups.size());
            groups.push_back(holding);
        }
    }
    for (Holding &group : groups)
        group.dropRepeatedLayers();
    std::ranges::stable_sort(groups, std::greater(), &Holding::bytes);
    return groups;
}

std::vector<Holding> byOwner(const Use &use, const std::vector<Holding> &holdings)
{
    return merged(holdings, [&](StackId stack) { return (*use.stacks)[stack].owner; });
}

Holding sumOf(const std::vector<Holding> &holdings)
{
    return holdings.empty() ? Holding() : merged(holdings, [](StackId) { return 0; }).front();
}

QList<int> layersOfOwner(const Use &use, int owner)
{
    Holding all;
    for (const CallStacks::Stack &stack : use.stacks->stacks()) {
        if (stack.owner == owner && stack.layer >= 0)
            all.layers += stack.layer;
    }
    all.dropRepeatedLayers();
    return all.layers;
}

QString purposeKey(Purpose purpose)
{
    return std::array{"parameters",  "optimizer_state", "gradients",
                      "activations", "temporaries",     "unclassified"}[size_t(purpose)];
}

QString purposeTitle(Purpose purpose)
{
    switch (purpose) {
    case Purpose::Parameters: return Tr::tr("Parameters");
    case Purpose::OptimizerState: return Tr::tr("Optimizer state");
    case Purpose::Gradients: return Tr::tr("Gradients");
    case Purpose::Activations: return Tr::tr("Activations");
    case Purpose::Temporaries: return Tr::tr("Temporaries");
    case Purpose::Unclassified: break;
    }
    return Tr::tr("Unclassified");
}

} // namespace Layerscope::Memory
