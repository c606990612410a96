#include "layerlisting.h"

#include "workloadtext.h"

namespace Layerscope {
namespace {

// The groups' rows, and then those of their members.
void addGroups(LayerListing &listing, int run, std::vector<Group> groups)
{
    const int firstRow = int(listing.rows.size());
    const size_t firstGroup = listing.groups.size();
    for (Group &group : groups) {
        listing.rows.push_back({run, group.layers.value(0, -1), int(listing.groups.size())});
        listing.parents.push_back(group.parent < 0 ? -1 : firstRow + group.parent);
        listing.groups.push_back(std::move(group));
    }
    for (size_t index = firstGroup; index < listing.groups.size(); ++index) {
        for (const int member : std::as_const(listing.groups[index].layers)) {
            listing.rows.push_back({run, member});
            listing.parents.push_back(firstRow + int(index - firstGroup));
        }
    }
}

} // namespace

QList<int> matchingLayers(const RunView &run, const TextFilter &filter)
{
    if (filter.isEmpty())
        return allLayers(run);
    QList<int> matches;
    QHash<const Workload *, QString> descriptions;
    for (const Layer &layer : run.layers()) {
        QString &description = descriptions[layer.workload.get()];
        if (layer.workload && description.isEmpty())
            description =
                describeGeometry(layer.workload->geometry) + ' ' + layer.workload->dataType;
        if (filter.accepts(
                {layer.name, layer.type, layer.module, description, phaseKey(layer.phase)}))
            matches += int(&layer - run.layers().data());
    }
    return matches;
}

LayerListing listLayers(const RunViews &runs, GroupBy groupBy, const TextFilter &filter,
                        const std::stop_token &stop)
{
    LayerListing listing{runs, groupBy, filter};
    for (int run = 0; run < runs.size(); ++run) {
        throwIfStopped(stop);
        listing.totalsS += totalTime(runs[run]);
        const QList<int> layers = matchingLayers(runs[run], filter);
        listing.layerCount += layers.size();
        if (groupBy != GroupBy::None) {
            addGroups(listing, run, groupLayers(runs[run], layers, groupBy, stop));
            continue;
        }
        for (const int layer : layers)
            listing.rows.push_back({run, layer});
    }
    return listing;
}

} // namespace Layerscope
