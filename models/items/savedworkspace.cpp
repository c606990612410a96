#include "savedworkspace.h"

namespace Layerscope {

QList<std::optional<SavedRun>> takeMatches(QList<SavedRun> &saved, const Profile &profile)
{
    const bool isOnlyRun = saved.size() == 1 && profile.runs.size() == 1;
    QList<std::optional<SavedRun>> matches(std::ssize(profile.runs));
    for (const bool isLoose : {false, true}) {
        for (qsizetype index = 0; index < matches.size(); ++index) {
            const Run &run = profile.runs[index];
            // A log's batch and precision change as it grows, and a model's with its settings.
            const bool needsOnlyDevice = isLoose && (isOnlyRun || run.kind == RunKind::Catalog);
            const auto found = std::ranges::find_if(saved, [&](const SavedRun &one) {
                return one.variant == run.variant
                       && std::ranges::all_of(
                           SavedRun::identifyingConditions, [&](Condition condition) {
                               return one.asRead[condition] == run.conditions[condition]
                                      || (needsOnlyDevice && condition != Condition::Device);
                           });
            });
            if (!matches[index] && found != saved.end())
                matches[index] = saved.takeAt(found - saved.begin());
        }
    }
    return matches;
}

SavedSelection SavedSelection::of(const RunView &run, const QList<int> &layers)
{
    SavedSelection selection{run.id};
    for (const int layer : layers)
        selection.layers.emplace_back(layer, run.layers()[layer].name);
    return selection;
}

LayerSet SavedSelection::findIn(const RunViews &runs) const
{
    LayerSet found{run};
    const RunView *view = findRun(runs, run);
    if (!view || layers.isEmpty())
        return found;
    const std::vector<Layer> &all = view->layers();
    QMultiHash<QString, int> positions;
    for (int position = 0; position < std::ssize(all); ++position)
        positions.insert(all[position].name, position);
    for (const auto &[position, name] : layers) {
        if (position >= 0 && position < std::ssize(all) && all[position].name == name)
            found.layers += position;
        else if (positions.count(name) == 1)
            found.layers += positions.value(name);
    }
    return found;
}

} // namespace Layerscope
