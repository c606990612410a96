#include "classfindings.h"

#include "grouping.h"
#include "moduleclasses.h"
#include "notices.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope {

Findings oddBlockFindings(const RunView &run, double totalS)
{
    constexpr qsizetype fewestSiblings = 4;
    if (std::ranges::all_of(run.layers(), &QString::isEmpty, &Layer::module))
        return {};
    std::optional<Finding> found;
    const ModuleClasses classes(run, allLayers(run));
    for (const ModuleClasses::Class &one : classes.all()) {
        QList<ModuleClasses::Instance> instances = one.instances;
        if (instances.size() < fewestSiblings)
            continue;
        std::ranges::sort(instances, {}, &ModuleClasses::Instance::size);
        const double usualS = instances[(instances.size() - 1) / 2].size;
        const auto alike = std::ranges::count_if(instances, [=](const auto &instance) {
            return std::abs(instance.size - usualS) <= 0.1 * usualS;
        });
        const ModuleClasses::Instance &slowest = instances.last();
        const double excessS = slowest.size - usualS;
        // Of a block and one inside it with nearly the same excess, the inner one says more.
        const bool saysMore = !found || excessS > 1.25 * *found->stakeS
                              || (excessS > 0.8 * *found->stakeS
                                  && slowest.layers.size() < found->layers.layers.size());
        if (4 * alike < 3 * instances.size() || excessS < 0.25 * usualS || excessS < 0.01 * totalS
            || !saysMore)
            continue;
        found = {"odd-block",
                 Tr::tr("%1 takes %2, where %3 of the %4 modules of its class take about %5.")
                     .arg(shortened(slowest.name), formatTime(slowest.size), formatCount(alike),
                          formatCount(instances.size()), formatTime(usualS)),
                 excessS,
                 {run.id, slowest.layers}};
    }
    return found ? Findings{*found} : Findings();
}

} // namespace Layerscope
