#include "dataflow.h"

#include <QHash>
#include <QSet>

namespace Layerscope {

Dataflow::Dataflow(const std::vector<Layer> &layers)
    : m_producers(layers.size())
    , m_consumers(layers.size())
{
    QHash<QString, int> writers;
    for (int layer = 0; layer < std::ssize(layers); ++layer) {
        for (const Tensor &input : layers[layer].inputs) {
            const int writer = writers.value(input.name, -1);
            if (writer < 0 || m_consumers[writer].endsWith(layer))
                continue;
            m_edges.push_back({writer, layer, &input});
            m_producers[layer] += writer;
            m_consumers[writer] += layer;
        }
        for (const Tensor &output : layers[layer].outputs) {
            if (!output.name.isEmpty())
                writers[output.name] = layer;
        }
    }
}

bool Dataflow::hasEdges(const std::vector<Layer> &layers)
{
    QSet<QString> written;
    for (const Layer &layer : layers) {
        for (const Tensor &input : layer.inputs) {
            if (written.contains(input.name))
                return true;
        }
        for (const Tensor &output : layer.outputs) {
            if (!output.name.isEmpty())
                written += output.name;
        }
    }
    return false;
}

QString commonModule(const QString &module, const QString &other)
{
    if (module == other)
        return module;
    const QStringList parts = module.split(u'/');
    const QStringList otherParts = other.split(u'/');
    return parts.first(std::ranges::mismatch(parts, otherParts).in1 - parts.begin()).join(u'/');
}

} // namespace Layerscope
