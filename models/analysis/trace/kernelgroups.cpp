#include "kernelgroups.h"

#include "timelinesummary.h"

#include <QSet>

namespace Layerscope {
namespace {

template<typename Key>
QList<Key> costliestFirst(const QMap<Key, double> &timesS)
{
    QList<Key> keys = timesS.keys();
    std::ranges::stable_sort(keys, std::greater(), [&](const Key &key) { return timesS[key]; });
    return keys;
}

void dropRepeats(QList<int> &layers)
{
    std::ranges::sort(layers);
    layers.erase(std::ranges::unique(layers).begin(), layers.end());
}

void sortByTime(std::vector<KernelGroup> &groups)
{
    std::ranges::stable_sort(groups, std::greater(),
                             [](const KernelGroup &group) { return group.total.timeS; });
}

KernelGroup groupOf(const QList<const KernelTotal *> &parts)
{
    KernelGroup group{parts.first()->label.name};
    QMap<KernelCategory, double> categories;
    QMap<QString, double> operators;
    QMap<std::pair<QString, QString>, double> shapes;
    double occupiedS = 0;
    double withOccupancyS = 0;
    for (const KernelTotal *part : parts) {
        const EventLabel &label = part->label;
        group.total += *part;
        categories[label.category] += part->timeS;
        if (!label.launchedBy.isEmpty())
            operators[label.launchedBy] += part->timeS;
        if (!label.shape.grid.isEmpty())
            shapes[{label.shape.grid, label.shape.block}] += part->timeS;
        occupiedS += label.shape.occupancy.value_or(0) * part->timeS;
        withOccupancyS += label.shape.occupancy ? part->timeS : 0;
    }
    dropRepeats(group.total.layers);
    group.category = costliestFirst(categories).first();
    group.operators = costliestFirst(operators);
    group.shapes = int(shapes.size());
    const auto usual = costliestFirst(shapes).value(0);
    for (const KernelTotal *part : parts) {
        if (std::pair(part->label.shape.grid, part->label.shape.block) == usual)
            group.shape = part->label.shape;
    }
    group.shape.occupancy =
        withOccupancyS > 0 ? std::optional(occupiedS / withOccupancyS) : std::nullopt;
    return group;
}

} // namespace

std::vector<KernelGroup> kernelsByName(const RunView &run, Copies copies)
{
    QMap<QString, QList<const KernelTotal *>> partsByName;
    for (const KernelTotal &part : run.kernels()) {
        if (copies == Copies::Included || part.label.kind == EventKind::Kernel)
            partsByName[part.label.name] += &part;
    }
    std::vector<KernelGroup> groups;
    for (const QList<const KernelTotal *> &parts : std::as_const(partsByName)) {
        KernelGroup &group = groups.emplace_back(groupOf(parts));
        group.shortName = parts.first()->label.kind == EventKind::Kernel
                              ? shortKernelName(group.name)
                              : group.name;
    }
    sortByTime(groups);
    QHash<QString, int> uses;
    for (KernelGroup &group : groups) {
        if (const int use = ++uses[group.shortName]; use > 1)
            group.shortName += " #" + QString::number(use);
    }
    return groups;
}

std::vector<KernelGroup> kernelsByCategory(const std::vector<KernelGroup> &kernels)
{
    std::vector<KernelGroup> groups;
    for (const KernelGroup &kernel : kernels) {
        auto group = std::ranges::find(groups, kernel.category, &KernelGroup::category);
        if (group == groups.end()) {
            const QString name = categoryKey(kernel.category);
            group = groups.insert(
                group,
                {.name = name, .shortName = name, .category = kernel.category, .kernels = 0});
        }
        group->total += kernel.total;
        group->operators += kernel.operators;
        ++group->kernels;
    }
    for (KernelGroup &group : groups) {
        dropRepeats(group.total.layers);
        group.operators.removeDuplicates();
    }
    sortByTime(groups);
    return groups;
}

} // namespace Layerscope
