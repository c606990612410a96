#include "grouping.h"

#include "moduleclasses.h"
#include "slices.h"
#include "tr.h"
#include "workloadtext.h"

#include <QHash>

#include <numeric>

namespace Layerscope {
namespace {

class Grouper
{
public:
    int byName(const QString &name)
    {
        const auto found = m_named.constFind(name);
        return found != m_named.cend() ? *found : *m_named.insert(name, add(name));
    }

    int byType(const Layer &layer) { return byName(layer.type.isEmpty() ? m_noType : layer.type); }

    int byWorkload(const Layer &layer)
    {
        if (!layer.workload)
            return byType(layer);
        // Workloads are interned, so equal ones are one object.
        const std::pair key(layer.workload.get(), layer.phase == Phase::Backward);
        if (const auto found = m_workloads.constFind(key); found != m_workloads.cend())
            return *found;
        const QString name = describeGeometry(layer.workload->geometry);
        return *m_workloads.insert(key, add(key.second ? Tr::tr("%1, backward").arg(name) : name));
    }

    int byModule(const Layer &layer)
    {
        const auto found = m_modules.constFind(layer.module);
        return found != m_modules.cend()
                   ? *found
                   : *m_modules.insert(layer.module, byPath(moduleOfBothPasses(layer)));
    }

    int byPath(const QString &path)
    {
        if (path.isEmpty())
            return byName(m_noModule);
        if (const auto found = m_named.constFind(path); found != m_named.cend())
            return *found;
        int group = -1;
        for (qsizetype end = 0; end < path.size();) {
            end = path.indexOf(u'/', end + 1);
            end = end < 0 ? path.size() : end;
            const int parent = std::exchange(group, byName(path.first(end)));
            groups[group].parent = parent;
        }
        return group;
    }

    int add(const QString &name)
    {
        groups.push_back({.name = name});
        return int(groups.size()) - 1;
    }

    std::vector<Group> groups;

private:
    QString m_noType = Tr::tr("(no type)");
    QString m_noModule = Tr::tr("(top level)");
    QHash<QString, int> m_named;
    QHash<QString, int> m_modules;
    QHash<std::pair<const Workload *, bool>, int> m_workloads;
};

void prefetch(const Layer &layer)
{
    __builtin_prefetch(&layer.type);
    __builtin_prefetch(&layer.workload);
    __builtin_prefetch(&layer.timeS);
    __builtin_prefetch(&layer.phase);
}

void addUpMembers(Group &group, const RunView &run, GroupBy groupBy)
{
    Figures own;
    bool hasOneType = groupBy < GroupBy::Module;
    bool hasOneWorkload = hasOneType;
    const QList<int> &members = group.layers;
    for (qsizetype i = 0; i < members.size(); ++i) {
        // Members lie far apart, so waiting for memory would take most of the time.
        if (i + 8 < members.size())
            prefetch(run.layers()[members[i + 8]]);
        const Layer &first = run.layers()[members.first()];
        const Layer &layer = run.layers()[members[i]];
        own += figuresOf(run, layer);
        hasOneType = hasOneType && (groupBy == GroupBy::Type || layer.type == first.type);
        hasOneWorkload = hasOneWorkload && layer.workload == first.workload;
    }
    group.own = own;
    group.hasOneType = hasOneType;
    group.hasOneWorkload = hasOneWorkload;
}

std::vector<Group> groupsOfClasses(const RunView &run, const QList<int> &layers,
                                   const std::stop_token &stop)
{
    std::vector<Group> groups;
    const ModuleClasses classes(run, layers);
    for (const ModuleClasses::Class &one : classes.all()) {
        throwIfStopped(stop);
        Group group{.name = one.name,
                    .layers = one.layers,
                    .inclusiveLayers = one.layers,
                    .modules = int(one.instances.size()),
                    .leads = one.leads};
        addUpMembers(group, run, GroupBy::Class);
        group.inclusive = group.own;
        if (one.ownLayers.size() < one.layers.size()) {
            group.layers = one.ownLayers;
            addUpMembers(group, run, GroupBy::Class);
        }
        groups.push_back(std::move(group));
    }
    return groups;
}

} // namespace

std::vector<Group> groupLayers(const RunView &run, const QList<int> &layers, GroupBy groupBy,
                               const std::stop_token &stop)
{
    if (groupBy == GroupBy::Class)
        return groupsOfClasses(run, layers, stop);
    Grouper grouper;
    for (const int index : layers) {
        const Layer &layer = run.layers()[index];
        const int found = [&] {
            switch (groupBy) {
            case GroupBy::Type: return grouper.byType(layer);
            case GroupBy::Workload: return grouper.byWorkload(layer);
            case GroupBy::Module: return grouper.byModule(layer);
            case GroupBy::Class:
            case GroupBy::None: break;
            }
            return grouper.add(layer.name);
        }();
        grouper.groups[found].layers += index;
    }

    throwIfStopped(stop);
    std::vector<Group> groups = std::move(grouper.groups);
    const auto addUp = [&](qsizetype begin, qsizetype end) {
        for (qsizetype group = begin; group < end; ++group)
            addUpMembers(groups[group], run, groupBy);
    };
    forSlices(std::ssize(groups), addUp, sliceSizeFor(std::ssize(groups), layers.size()));
    for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
        group->inclusive += group->own;
        if (group->parent >= 0)
            groups[group->parent].inclusive += group->inclusive;
    }
    return groups;
}

QList<int> allLayers(const RunView &run)
{
    QList<int> layers(qsizetype(run.layers().size()));
    std::iota(layers.begin(), layers.end(), 0);
    return layers;
}

} // namespace Layerscope
