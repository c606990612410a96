#include "savedworkspace.h"

namespace Layerscope {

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
