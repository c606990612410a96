#include "layerlisting.h"

#include "notices.h"
#include "quantity.h"
#include "roofline.h"
#include "slices.h"
#include "workloadtext.h"

#include <array>
#include <span>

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

LayerListing::RunFacts::RunFacts(const RunView &view)
    : times(std::ssize(view.layers()))
    , notices(sourceNotices({view}) << aboveRoofNotice(view, farAboveRoof))
    , noticesIfAlone{statedTotalNotice(view), unknownCostNotice(view)}
    , rateNotice(trainingRateNotice(view))
{
    if (!roofsInUse(view).isEmpty() || !view.possibleDevices.isEmpty())
        noticesIfAlone += roofNotices({view}).first();

    const std::span allTimes(times.data(), times.size());
    const auto gather = [&](std::span<const Layer> layers) {
        std::optional<double> sumS;
        bool hasInclusive = false;
        for (const Layer &layer : layers) {
            allTimes[&layer - view.layers().data()] = layer.timeS;
            addKnown(sumS, layer.timeS);
            hasInclusive = hasInclusive || layer.statedInclusiveS;
        }
        return std::pair(sumS, hasInclusive);
    };
    for (const auto &[sumS, hasInclusive] : mapSlices(view.layers(), gather)) {
        if (!view.isCatalog())
            addKnown(totalS, sumS);
        hasInclusiveTimes = hasInclusiveTimes || hasInclusive;
    }

    // It only decides whether a column is shown, so a sample will do.
    constexpr size_t mostSamples = 5000;
    for (size_t index = 0; index < allTimes.size() && namesSayTheirTypes;
         index += 1 + allTimes.size() / mostSamples) {
        const Layer &layer = view.layers()[index];
        namesSayTheirTypes = layer.role != Role::Operator || layer.name.contains(layer.type);
    }
}

QList<int> matchingLayers(const RunView &run, const TextFilter &filter)
{
    if (filter.isEmpty())
        return allLayers(run);
    const auto findMatches = [&](std::span<const Layer> layers) {
        QList<int> found;
        QHash<const Workload *, QString> descriptions;
        const std::array phases{phaseKey(Phase::Whole), phaseKey(Phase::Forward),
                                phaseKey(Phase::Backward), phaseKey(Phase::Mixed)};
        for (const Layer &layer : layers) {
            QString &description = descriptions[layer.workload.get()];
            if (layer.workload && description.isEmpty())
                description =
                    describeGeometry(layer.workload->geometry) + ' ' + layer.workload->dataType;
            if (filter.accepts({layer.name, layer.type, layer.module, description,
                                phases[size_t(layer.phase)]}))
                found += int(&layer - run.layers().data());
        }
        return found;
    };
    QList<int> matches;
    for (const QList<int> &found : mapSlices(run.layers(), findMatches))
        matches += found;
    return matches;
}

LayerListing listLayers(const RunViews &runs, GroupBy groupBy, const TextFilter &filter,
                        const std::stop_token &stop)
{
    LayerListing listing{runs, groupBy, filter};
    if (runs.size() == 1)
        listing.rows.reserve(runs.first().layers().size());
    for (int run = 0; run < runs.size(); ++run) {
        throwIfStopped(stop);
        listing.facts.emplace_back(runs[run]);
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
