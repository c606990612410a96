#include "graphboxes.h"

#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

// Without what the module around it says already.
QString titleOf(const FoldedGraph::Item &item, const QString &outer)
{
    QString title = item.name();
    if (title.startsWith(u'/'))
        title.remove(0, 1);
    if (!outer.isEmpty() && title.startsWith(outer + '/'))
        title.remove(0, outer.size() + 1);
    // The second line has the type.
    if (item.unit && item.unit->types.contains(title.section(u'/', -1)) && title.contains(u'/'))
        return title.section(u'/', 0, -2);
    return title;
}

QString toolTipOf(const FoldedGraph::Item &item, const Figures &whole)
{
    const Figures &figures = item.figures;
    QStringList lines = {shortened(item.name(), 200)};
    if (item.unit && item.nodes > 1)
        lines += Tr::tr("Ran as one: %1").arg(listed(item.unit->nodeNames, 8));
    else if (item.unit)
        lines += item.unit->types.value(0);
    if (item.unit)
        lines += item.unit->shapes;
    if (figures.timeS && whole.timeS > 0)
        lines += formatTime(*figures.timeS) + " · " + formatShare(*figures.timeS / *whole.timeS);
    if (whole.timeS && item.untimedNodes > 0)
        lines += item.unit ? Tr::tr("No row of the profile has this node.")
                           : Tr::tr("Without a time: %Ln node(s)", nullptr, item.untimedNodes);
    if (figures.flops)
        lines += (figures.lacksFlops ? "≥ " : "") + formatQuantity(*figures.flops, Unit::Flops);
    if (figures.parameters > 0)
        lines += Tr::tr("%1 parameters").arg(formatQuantity(*figures.parameters, Unit::Count));
    if (const auto share = figures.shareOfRoof())
        lines += Tr::tr("%1 of the roof").arg(formatShare(*share));
    if (!item.unit && item.canFold)
        lines +=
            item.isOpen ? Tr::tr("A double click folds it.") : Tr::tr("A double click opens it.");
    lines.removeAll(QString());
    return lines.join(u'\n');
}

} // namespace

QStringList typesIn(const FoldedGraph &graph, int item)
{
    QHash<QString, int> counts;
    QStringList types;
    for (const GraphUnit *unit : graph.unitsIn(item)) {
        for (const QString &type : unit->types) {
            if (!type.isEmpty() && counts[type]++ == 0)
                types += type;
        }
    }
    std::ranges::stable_sort(types, std::greater(),
                             [&](const QString &type) { return counts[type]; });
    return types;
}

GraphBox boxOf(const FoldedGraph &graph, int index, const GraphColoring &coloring)
{
    const FoldedGraph::Item &item = graph[index];
    GraphBox box{.kind = item.kind(),
                 .key = item.name(),
                 .title = titleOf(item, graph[item.parent].path),
                 .value = coloring.textOf(item),
                 .toolTip = toolTipOf(item, graph.whole()),
                 .layers = graph.layersIn(index),
                 .isMatch = item.isMatch,
                 .canFold = !item.unit && item.canFold};
    if (item.isOpen)
        return box;
    box.color = coloring.colorOf(item);
    box.details = item.unit ? item.unit->types
                            : QStringList{Tr::tr("%Ln node(s)", nullptr, item.nodes) + ": "
                                          + typesIn(graph, index).mid(0, 4).join(", ")};
    return box;
}

} // namespace Layerscope
