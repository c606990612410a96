#include "foldedgraph.h"

namespace Layerscope {

GraphBox::Kind FoldedGraph::Item::kind() const
{
    if (unit)
        return unit->kind;
    return isOpen ? GraphBox::Kind::OpenModule : GraphBox::Kind::FoldedModule;
}

FoldedGraph::FoldedGraph(UnitGraph graph, const Choice &choice)
    : m_graph(std::move(graph))
    , m_items(1)
    , m_modules{{QString(), root}}
    , m_shownAs(m_graph.units.size())
{
    for (const GraphUnit &unit : m_graph.units) {
        const int module = moduleAt(unit.module);
        m_items[module].children += int(m_items.size());
        m_items.push_back({.unit = &unit, .parent = module});
    }
    dropLoneModules(root);
    addUp(root, choice);
    for (const QString &path : choice.openModules)
        open(m_modules.value(path, root));
    // A module that is nearly the whole network would hide everything.
    for (int module = root; module >= 0;) {
        open(module);
        m_items[module].canFold = false;
        const QList<int> &children = m_items[module].children;
        const auto nearlyAll = std::ranges::find_if(children, [this](int child) {
            return !m_items[child].unit && m_items[child].nodes > 0.9 * m_items[root].nodes;
        });
        module = nearlyAll == children.end() ? -1 : *nearlyAll;
    }
    collectParts(root, -1);
    if (choice.openModules.isEmpty())
        openUntilWorthSeeing();
}

// A backbone and a head alone would say little.
void FoldedGraph::openUntilWorthSeeing()
{
    constexpr qsizetype fewestParts = 8;
    constexpr qsizetype mostParts = 60;
    const auto sizeAsModule = [this](int part) {
        return m_items[part].unit || m_items[part].children.size() > mostParts
                   ? 0
                   : m_items[part].nodes;
    };
    while (!m_parts.isEmpty() && m_parts.size() < fewestParts) {
        const int largest = std::ranges::max(m_parts, {}, sizeAsModule);
        if (sizeAsModule(largest) == 0)
            return;
        open(largest);
        m_parts.clear();
        collectParts(root, -1);
    }
}

int FoldedGraph::moduleAt(const QString &path)
{
    if (const auto found = m_modules.constFind(path); found != m_modules.cend())
        return *found;
    const int parent = moduleAt(path.first(std::max<qsizetype>(path.lastIndexOf(u'/'), 0)));
    m_items[parent].children += int(m_items.size());
    m_items.push_back({.path = path, .parent = parent});
    return m_modules[path] = int(m_items.size()) - 1;
}

// What is alone in a module takes the module's place.
void FoldedGraph::dropLoneModules(int module)
{
    for (int &child : m_items[module].children) {
        while (m_items[child].children.size() == 1) {
            const int only = m_items[child].children.first();
            m_items[child].parent = module;
            child = only;
        }
        m_items[child].parent = module;
        dropLoneModules(child);
    }
}

void FoldedGraph::addUp(int index, const Choice &choice)
{
    Item &item = m_items[index];
    if (const GraphUnit *unit = item.unit) {
        item.figures = unit->figures;
        item.nodes = int(unit->types.size());
        item.untimedNodes = unit->figures.timeS ? 0 : item.nodes;
        item.isMatch =
            !choice.search.isEmpty()
            && choice.search.accepts({unit->name, unit->nodeNames.join(u' '),
                                      unit->types.join(u' '), unit->module, unit->shapes});
        m_matches += item.isMatch ? 1 : 0;
        if (item.isMatch)
            open(item.parent);
        return;
    }
    item.isOpen = choice.opensAll;
    for (const int child : std::as_const(item.children)) {
        addUp(child, choice);
        item.figures += m_items[child].figures;
        item.nodes += m_items[child].nodes;
        item.untimedNodes += m_items[child].untimedNodes;
    }
}

void FoldedGraph::open(int module)
{
    for (; module >= 0; module = m_items[module].parent)
        m_items[module].isOpen = true;
}

void FoldedGraph::collectParts(int index, int shownAs)
{
    const Item &item = m_items[index];
    if (shownAs < 0 && !item.isOpen) {
        shownAs = index;
        if (item.kind() != GraphBox::Kind::Input)
            m_parts += index;
    }
    if (item.unit)
        m_shownAs[item.unit - m_graph.units.data()] = shownAs;
    for (const int child : item.children)
        collectParts(child, shownAs);
}

std::vector<UnitEdge> FoldedGraph::edges() const
{
    std::vector<UnitEdge> edges;
    QMultiHash<std::pair<int, int>, Shape> seen;
    for (const UnitEdge &edge : m_graph.edges) {
        const std::pair ends(m_shownAs[edge.from], m_shownAs[edge.to]);
        const Shape shape = edge.shape.value_or(Shape());
        if (ends.first != ends.second && !seen.contains(ends, shape)) {
            seen.insert(ends, shape);
            edges.push_back({ends.first, ends.second, edge.shape});
        }
    }
    return edges;
}

QList<const GraphUnit *> FoldedGraph::unitsIn(int item) const
{
    if (m_items[item].unit)
        return {m_items[item].unit};
    QList<const GraphUnit *> units;
    for (const int child : m_items[item].children)
        units += unitsIn(child);
    return units;
}

QList<int> FoldedGraph::layersIn(int item) const
{
    QList<int> layers;
    for (const GraphUnit *unit : unitsIn(item))
        layers += unit->layers;
    std::ranges::sort(layers);
    return layers;
}

} // namespace Layerscope
