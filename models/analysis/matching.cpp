#include "matching.h"

#include "workloadtext.h"

#include <ranges>

namespace Layerscope {

namespace {

QList<int> withSameKeys(const QStringList &fromKeys, const QList<int> &layers,
                        const QStringList &toKeys)
{
    QSet<QString> wanted;
    for (const int layer : layers)
        wanted.insert(fromKeys[layer]);
    wanted.remove({});
    QList<int> found;
    for (int layer = 0; layer < toKeys.size(); ++layer) {
        if (wanted.contains(toKeys[layer]))
            found += layer;
    }
    return found;
}

} // namespace

WorkloadKeys::WorkloadKeys(const RunViews &runs)
{
    for (const RunView &run : runs)
        add(run);
}

void WorkloadKeys::add(const RunView &run)
{
    for (const Layer &layer : run.layers()) {
        const Workload *workload = layer.workload.get();
        if (!workload || !workload->geometry.isComplete())
            continue;
        QString &spelling = m_spellings[workload];
        if (spelling.isEmpty())
            spelling = spellGeometry(workload->geometry);
        if (const QString types = run.dataTypesOf(*workload); layer.timeS && !types.isEmpty())
            m_offeredTypes[geometryKey(layer)].insert(types);
    }
}

QString WorkloadKeys::geometryKey(const Layer &layer) const
{
    const QString spelling = m_spellings.value(layer.workload.get());
    if (spelling.isEmpty())
        return {};
    const auto batch = layer.workload->batch;
    const Operator op = layer.workload->geometry.op;
    if (!batch && op != Operator::Opaque && op != Operator::Composite)
        return {};
    return spelling + '\n' + QString::number(batch.value_or(0));
}

QString WorkloadKeys::assumedDataType(const RunView &run, const Layer &layer) const
{
    if (!layer.workload || !run.dataTypesOf(*layer.workload).isEmpty())
        return {};
    const QSet<QString> offered = m_offeredTypes.value(geometryKey(layer));
    if (offered.size() == 1)
        return *offered.begin();
    return offered.contains("float32") ? "float32" : QString();
}

QString WorkloadKeys::keyOf(const RunView &run, const Layer &layer) const
{
    const QString key = geometryKey(layer);
    if (key.isEmpty())
        return {};
    return key + '\n' + run.dataTypesOf(*layer.workload) + assumedDataType(run, layer);
}

QStringList WorkloadKeys::keysOf(const RunView &run) const
{
    QStringList keys;
    for (const Layer &layer : run.layers())
        keys += keyOf(run, layer);
    return keys;
}

QStringList WorkloadKeys::phasedKeysOf(const RunView &run) const
{
    QStringList keys = keysOf(run);
    for (qsizetype layer = 0; layer < keys.size(); ++layer) {
        if (!keys[layer].isEmpty())
            keys[layer] += '\n' + phaseKey(run.layers()[layer].phase);
    }
    return keys;
}

QStringList nameKeys(const RunView &run)
{
    QStringList keys;
    QHash<QString, int> seen;
    for (const Layer &layer : run.layers()) {
        const int earlier = seen[layer.name]++;
        keys += earlier == 0 ? layer.name : layer.name + '\n' + QString::number(earlier);
    }
    return keys;
}

Keys keysByWorkload(const RunViews &runs, const WorkloadKeys &workloads,
                    const std::stop_token &stop)
{
    Keys keys;
    for (const RunView &run : runs) {
        throwIfStopped(stop);
        keys.push_back(workloads.phasedKeysOf(run));
    }
    return keys;
}

Keys keysByName(const RunViews &runs)
{
    Keys keys;
    for (const RunView &run : runs) {
        QStringList &own = keys.emplace_back(nameKeys(run));
        for (qsizetype i = 0; i < own.size(); ++i) {
            // Two networks can use one name for different things.
            const auto &workload = run.layers()[i].workload;
            own[i] = run.isCatalog()
                         ? QString()
                         : own[i] + '\n' + run.conditions[Condition::Batch]
                               + (workload ? spellGeometry(workload->geometry) : QString());
        }
    }
    return keys;
}

QList<QSet<QString>> measuredKeys(const RunViews &runs, const Keys &keys)
{
    QList<QSet<QString>> sets(runs.size());
    for (qsizetype run = 0; run < runs.size(); ++run) {
        for (qsizetype layer = 0; layer < keys[run].size(); ++layer) {
            if (runs[run].layers()[layer].timeS && !keys[run][layer].isEmpty())
                sets[run].insert(keys[run][layer]);
        }
    }
    return sets;
}

bool haveSameOperators(const RunView &a, const RunView &b)
{
    const auto operators = std::views::filter([](const Layer &layer) {
        return layer.role == Role::Operator || layer.role == Role::WholeNetwork;
    });
    // Without types, the names are all there is to go by.
    const auto kind = [](const Layer &layer) -> const QString & {
        return layer.type.isEmpty() ? layer.name : layer.type;
    };
    return !a.isCatalog() && !b.isCatalog()
           && std::ranges::equal(a.layers() | operators, b.layers() | operators, {}, kind, kind);
}

QList<int> sameNamedLayers(const RunView &from, const QList<int> &layers, const RunView &to)
{
    return withSameKeys(nameKeys(from), layers, nameKeys(to));
}

QList<int> correspondingLayers(const RunView &from, const QList<int> &layers, const RunView &to)
{
    if (from.run == to.run || layers.isEmpty())
        return layers;
    if (haveSameOperators(from, to))
        return sameNamedLayers(from, layers, to);
    const WorkloadKeys workloads({from, to});
    return withSameKeys(workloads.keysOf(from), layers, workloads.keysOf(to));
}

} // namespace Layerscope
