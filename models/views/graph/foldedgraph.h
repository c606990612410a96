#pragma once

#include "textfilter.h"
#include "unitgraph.h"

namespace Layerscope {

// A graph's units within their modules, of which some are open.
class FoldedGraph
{
public:
    struct Choice
    {
        // Paths. The modules around them open too. With none, a few large ones are opened.
        QStringList openModules;
        bool opensAll = false;
        TextFilter search; // Opens the modules of the units that it finds.
    };

    // A unit, or a module with more than one thing in it.
    struct Item
    {
        const GraphUnit *unit = nullptr;
        QString path; // Of a module.
        int parent = -1;
        QList<int> children;
        bool isOpen = false;
        bool canFold = true;
        bool isMatch = false;
        // With all that is inside.
        Figures figures;
        int nodes = 0;
        int untimedNodes = 0;

        const QString &name() const { return unit ? unit->name : path; }
        GraphBox::Kind kind() const;
    };

    static constexpr int root = 0;

    FoldedGraph(UnitGraph graph, const Choice &choice);
    Q_DISABLE_COPY_MOVE(FoldedGraph)

    const UnitGraph &graph() const { return m_graph; }
    const Item &operator[](int item) const { return m_items[item]; }
    // The units and folded modules that are in view, inputs aside.
    const QList<int> &parts() const { return m_parts; }
    // Between those, and from the inputs. Each pair is there once for each shape.
    std::vector<UnitEdge> edges() const;
    QList<const GraphUnit *> unitsIn(int item) const;
    QList<int> layersIn(int item) const;
    // With the rows that have no place in the graph.
    Figures whole() const { return Figures(m_items[root].figures) += m_graph.leftOut; }
    int matches() const { return m_matches; }

private:
    int moduleAt(const QString &path);
    void dropLoneModules(int module);
    void addUp(int index, const Choice &choice);
    void open(int module);
    void openUntilWorthSeeing();
    void collectParts(int index, int shownAs);

    const UnitGraph m_graph;
    std::vector<Item> m_items;
    QHash<QString, int> m_modules;
    std::vector<int> m_shownAs; // For each unit, its own item or that of the module that hides it.
    QList<int> m_parts;
    int m_matches = 0;
};

} // namespace Layerscope
