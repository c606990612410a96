#include "launchmatching.h"

#include "operatorkinds.h"

#include <QSet>

namespace Layerscope {
namespace {

using Launch = LaunchRecord::Launch;

bool isMatrixKernel(const EventLabel &kernel)
{
    return kernel.category == KernelCategory::Matmul
           || kernel.category == KernelCategory::Attention;
}

// CUDA's launches name no kernel, but an operator that is known to be cheap multiplies no matrices.
bool mayHaveLaunched(const Launch &launch, const EventLabel &kernel, const LaunchRecord &record)
{
    if (!launch.kernel.isEmpty())
        return launch.kernel == kernel.name;
    return !isMatrixKernel(kernel) || mayBeCostly(record.layers[launch.layer]);
}

bool giveEachProductAKernel(const Timeline &timeline, KernelSequence kernels,
                            const std::vector<int> &layers, const LaunchRecord &record)
{
    QHash<int, bool> multiplies;
    for (size_t at = 0; at < kernels.size(); ++at) {
        const Workload *workload = record.layers[layers[at]].workload.get();
        if (workload && isMatrixWork(workload->geometry.op))
            multiplies[layers[at]] |= mayMultiplyMatrices(timeline.labelOf(*kernels[at]).category);
    }
    return !multiplies.values().contains(false);
}

// A capture may hold a few launches that became no node.
MatchedLayers matchInOrder(const Timeline &timeline, KernelSequence kernels,
                           const std::vector<Launch> &launches, const LaunchRecord &record)
{
    const bool areNamed = std::ranges::none_of(launches, &QString::isEmpty, &Launch::kernel);
    // Without names, it is a guess which launches those are, so few are allowed.
    const size_t mostExtras = areNamed ? 1 + launches.size() / 10 : launches.size() / 100;
    if (launches.size() < kernels.size() || launches.size() > kernels.size() + mostExtras)
        return std::nullopt;
    std::vector<int> layers;
    for (const Launch &launch : launches) {
        if (layers.size() < kernels.size()
            && mayHaveLaunched(launch, timeline.labelOf(*kernels[layers.size()]), record))
            layers.push_back(launch.layer);
    }
    const bool fits = layers.size() == kernels.size()
                      && (areNamed || giveEachProductAKernel(timeline, kernels, layers, record));
    return fits ? std::optional(layers) : std::nullopt;
}

} // namespace

MatchedLayers matchCapture(const Timeline &timeline, KernelSequence kernels,
                           const std::vector<Launch> &launches, const LaunchRecord &record)
{
    if (MatchedLayers layers = matchInOrder(timeline, kernels, launches, record))
        return layers;
    // Branches of a graph may run in any order.
    constexpr double leastShare = 0.9;
    const auto [fewer, more] = std::minmax({kernels.size(), launches.size()});
    return double(fewer) >= leastShare * double(more)
               ? matchByName(timeline, kernels, launches, leastShare)
               : std::nullopt;
}

MatchedLayers matchByName(const Timeline &timeline, KernelSequence kernels,
                          const std::vector<Launch> &launches, double leastShare)
{
    QHash<QString, QList<int>> layersByName;
    for (const Launch &launch : launches)
        layersByName[launch.kernel] += launch.layer;
    QHash<QString, QList<size_t>> positionsByName;
    for (size_t at = 0; at < kernels.size(); ++at)
        positionsByName[timeline.labelOf(*kernels[at]).name] += at;

    std::vector<int> layers(kernels.size(), -1);
    qsizetype matched = 0;
    for (const auto &[name, positions] : positionsByName.asKeyValueRange()) {
        const QList<int> own = layersByName.value(name);
        if (own.size() != positions.size())
            continue;
        for (qsizetype index = 0; index < own.size(); ++index)
            layers[positions[index]] = own[index];
        matched += own.size();
    }
    return double(matched) >= leastShare * double(kernels.size()) ? std::optional(layers)
                                                                  : std::nullopt;
}

} // namespace Layerscope
