#pragma once

#include "profile.h"

#include <QHash>

namespace Layerscope {

// Finds a model's nodes in the names that runtimes give their rows.
class NodeNames
{
public:
    struct Named
    {
        QList<int> nodes;
        bool areAll = false; // The runtime lists each node that it fused.
        bool areEnds = false; // They are only the first and the last of a compiled stretch.
    };

    explicit NodeNames(const std::vector<Layer> &nodes);
    Named of(const Layer &row) const;

private:
    // -1 if it names none.
    int find(QString name) const;
    QList<int> findAll(const QStringList &names) const;

    QHash<QString, int> m_byName;
    QHash<QString, int> m_byOutput;
    QHash<QString, int> m_byPlainName; // With -1 for one that several nodes have.
};

} // namespace Layerscope
