#pragma once

#include "runview.h"
#include "stop.h"

#include <QHash>
#include <QSet>

namespace Layerscope {

// Gives layers of several runs equal keys where they compute the same thing.
class WorkloadKeys
{
public:
    explicit WorkloadKeys(const RunViews &runs);

    void add(const RunView &run);

    // Geometry, batch and data types. Empty for a layer that must not join.
    QString keyOf(const RunView &run, const Layer &layer) const;
    QStringList keysOf(const RunView &run) const;
    // The same, but so that the forward half of a training step meets neither the backward half
    // nor a whole step.
    QStringList phasedKeysOf(const RunView &run) const;
    // The data type that keyOf() takes for a layer that has none. Empty if it takes none.
    QString assumedDataType(const RunView &run, const Layer &layer) const;

private:
    QString geometryKey(const Layer &layer) const;

    QHash<const Workload *, QString> m_spellings;
    QHash<QString, QSet<QString>> m_offeredTypes;
};

// A key for each layer from its name and its occurrence, so that repeated names stay apart.
QStringList nameKeys(const RunView &run);
QList<int> sameNamedLayers(const RunView &from, const QList<int> &layers, const RunView &to);

// For each run, a key for each layer; an empty key joins nothing.
using Keys = QList<QStringList>;
Keys keysByWorkload(const RunViews &runs, const WorkloadKeys &workloads,
                    const std::stop_token &stop);
Keys keysByName(const RunViews &runs);
// For each run, the keys of its timed layers.
QList<QSet<QString>> measuredKeys(const RunViews &runs, const Keys &keys);

// The layers of `to` that stand for `layers` of `from`: those of the same name and occurrence if
// both runs are one network, else those with the same workload.
QList<int> correspondingLayers(const RunView &from, const QList<int> &layers, const RunView &to);

// Whether two runs list the same operator types in the same order, generated ones aside.
bool haveSameOperators(const RunView &a, const RunView &b);

} // namespace Layerscope
