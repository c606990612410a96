#pragma once

#include "profile.h"

namespace Layerscope {

// Which layer feeds which, by the names of their tensors. A name that is written again, as by an
// operator that works in place, stands for its latest value. So edges lead to later layers.
class Dataflow
{
public:
    struct Edge
    {
        int from = 0;
        int to = 0;
        const Tensor *tensor = nullptr; // Within the layers that were given.
    };

    explicit Dataflow(const std::vector<Layer> &layers);

    const std::vector<Edge> &edges() const { return m_edges; }
    // These list a layer once, however many tensors lead there.
    const QList<int> &producersOf(int layer) const { return m_producers[layer]; }
    const QList<int> &consumersOf(int layer) const { return m_consumers[layer]; }

    // Looks only at the first layers, to be quick.
    static bool hasEdges(const std::vector<Layer> &layers);

private:
    std::vector<Edge> m_edges;
    std::vector<QList<int>> m_producers;
    std::vector<QList<int>> m_consumers;
};

// The innermost module that holds both.
QString commonModule(const QString &module, const QString &other);

} // namespace Layerscope
