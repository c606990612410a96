#include "breakdown.h"

#include "tr.h"
#include "workloadtext.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope {
namespace {

constexpr qsizetype fewestCopies = 5; // Fewer are wide enough for their labels.

// "Block_3" and "aten::mm #7" without their numbers. A bare number, as in a Sequential, stays.
QString unnumbered(QString name)
{
    static const QRegularExpression number(R"((?<=\D)(?:[._]| #)\d+(?= |$))");
    return name.remove(number);
}

class Splitter
{
public:
    Splitter(const RunView &run, const QList<int> &layers, Measure measure)
        : m_run(run)
        , m_sizes(run.layers().size())
        , m_isByModule(std::ranges::any_of(
              layers, [&](int layer) { return !run.layers()[layer].module.isEmpty(); }))
    {
        for (const int index : layers) {
            if (const auto size = sizeOf(run, run.layers()[index], measure); size > 0) {
                whole.size += m_sizes[index] = *size;
                whole.layers += index;
            }
        }
    }

    void split(const BreakdownBlock &parent, double smallest, QList<BreakdownBlock> &blocks)
    {
        constexpr int deepest = 24;
        struct Part
        {
            QString name;
            bool isLeaf = false;
        };
        QList<Part> parts; // Of each layer.
        QHash<QString, QSet<QString>> copies; // By the name without its number.
        for (const int index : parent.layers) {
            const Layer &layer = m_run.layers()[index];
            const QString group =
                parent.depth < deepest ? groupName(layer, parent.depth) : QString();
            parts += {group.isEmpty() ? layer.name : group, group.isEmpty()};
            if (m_isByModule)
                copies[unnumbered(parts.last().name)].insert(parts.last().name);
        }
        QList<BreakdownBlock> children;
        QHash<std::pair<QString, bool>, qsizetype> groups;
        for (qsizetype position = 0; position < parts.size(); ++position) {
            auto [name, isLeaf] = parts[position];
            const QString kind = m_isByModule ? unnumbered(name) : QString();
            const qsizetype count = copies.value(kind).size();
            const bool isCopy = count >= fewestCopies;
            if (isCopy)
                name = kind;
            const std::pair key(name, isLeaf);
            // A layer's name may begin with its module's, which the block above it gives.
            if (const QString &type = m_run.layers()[parent.layers[position]].type;
                isLeaf && m_isByModule && !type.isEmpty() && name.contains(' ' + type))
                name = name.sliced(name.indexOf(' ' + type) + 1);
            if (isCopy)
                name = QString("%1 × %2").arg(count).arg(name);
            qsizetype child = children.size();
            if (!isLeaf || isCopy)
                child = *groups.insert(key, groups.value(key, child));
            if (child == children.size())
                children += BreakdownBlock{name, isLeaf ? -1 : 0};
            children[child].size += m_sizes[parent.layers[position]];
            children[child].layers += parent.layers[position];
        }
        std::ranges::stable_sort(children, std::greater(), &BreakdownBlock::size);
        double start = parent.start;
        for (BreakdownBlock &child : children) {
            const bool isLeaf = std::exchange(child.depth, parent.depth + 1) < 0;
            child.start = std::exchange(start, start + child.size);
            if (child.size < smallest)
                break;
            blocks += child;
            if (!isLeaf)
                split(child, smallest, blocks);
        }
    }

    BreakdownBlock whole{Tr::tr("All layers")};

private:
    // Empty where the layer stands on its own.
    QString groupName(const Layer &layer, int level)
    {
        if (m_isByModule)
            return layer.module.section(u'/', level, level);
        if (level == 0)
            return layer.type;
        if (level > 1 || !layer.workload || m_run.isCatalog())
            return {};
        QString &name = m_workloadNames[layer.workload.get()];
        if (name.isEmpty())
            name = describeShapes(layer.workload->geometry);
        return name;
    }

    const RunView &m_run;
    std::vector<double> m_sizes;
    bool m_isByModule;
    QHash<const Workload *, QString> m_workloadNames;
};

} // namespace

std::optional<double> sizeOf(const RunView &run, const Layer &layer, Measure measure)
{
    if (measure == Measure::Time)
        return layer.timeS;
    return figuresOf(run, layer)
           .*(measure == Measure::Flops ? &Figures::flops : &Figures::parameters);
}

QList<BreakdownBlock> breakDown(const RunView &run, const QList<int> &layers, Measure measure,
                                double smallestShare)
{
    Splitter splitter(run, layers, measure);
    if (splitter.whole.layers.isEmpty())
        return {};
    QList<BreakdownBlock> blocks = {splitter.whole};
    splitter.split(splitter.whole, splitter.whole.size * smallestShare, blocks);
    return blocks;
}

} // namespace Layerscope
