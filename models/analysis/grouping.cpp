#include "grouping.h"

#include "moduleclasses.h"
#include "tr.h"
#include "workloadtext.h"

#include <QHash>

#include <numeric>

namespace Layerscope {
namespace {

class Grouper
{
public:
    Grouper(const RunView &run, GroupBy groupBy)
        : m_run(run)
        , m_groupBy(groupBy)
    {}

    void add(int index)
    {
        const Layer &layer = m_run.layers()[index];
        Group &group = m_groups[groupOf(layer)];
        const Layer &first = m_run.layers()[group.layers.value(0, index)];
        group.hasOneType =
            group.hasOneType && (m_groupBy == GroupBy::Type || layer.type == first.type);
        group.hasOneWorkload = group.hasOneWorkload && layer.workload == first.workload;
        group.layers += index;
        group.own += figuresOf(m_run, layer);
    }

    std::vector<Group> takeGroups() { return std::move(m_groups); }

private:
    int groupOf(const Layer &layer)
    {
        switch (m_groupBy) {
        case GroupBy::Type: return byType(layer);
        case GroupBy::Workload: return byWorkload(layer);
        case GroupBy::Module: return byModule(layer);
        case GroupBy::Class:
        case GroupBy::None: break;
        }
        return addGroup(layer.name);
    }

    int byName(const QString &name)
    {
        const auto found = m_named.constFind(name);
        return found != m_named.cend() ? *found : *m_named.insert(name, addGroup(name));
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
        return *m_workloads.insert(key,
                                   addGroup(key.second ? Tr::tr("%1, backward").arg(name) : name));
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
            m_groups[group].parent = parent;
        }
        return group;
    }

    int addGroup(const QString &name)
    {
        const bool mayBeAlike = m_groupBy != GroupBy::Module;
        m_groups.push_back({.name = name, .hasOneType = mayBeAlike, .hasOneWorkload = mayBeAlike});
        return int(m_groups.size()) - 1;
    }

    const RunView &m_run;
    GroupBy m_groupBy;
    std::vector<Group> m_groups;
    QString m_noType = Tr::tr("(no type)");
    QString m_noModule = Tr::tr("(top level)");
    QHash<QString, int> m_named;
    QHash<QString, int> m_modules;
    QHash<std::pair<const Workload *, bool>, int> m_workloads;
};

Figures sumOf(const RunView &run, const QList<int> &layers)
{
    Figures total;
    for (const int index : layers)
        total += figuresOf(run, run.layers()[index]);
    return total;
}

std::vector<Group> groupsOfClasses(const RunView &run, const QList<int> &layers,
                                   const std::stop_token &stop)
{
    std::vector<Group> groups;
    const ModuleClasses classes(run, layers);
    for (const ModuleClasses::Class &one : classes.all()) {
        throwIfStopped(stop);
        const Figures inclusive = sumOf(run, one.layers);
        const bool isAllOwn = one.ownLayers.size() == one.layers.size();
        groups.push_back({.name = one.name,
                          .layers = isAllOwn ? one.layers : one.ownLayers,
                          .own = isAllOwn ? inclusive : sumOf(run, one.ownLayers),
                          .inclusive = inclusive,
                          .inclusiveLayers = one.layers,
                          .modules = int(one.instances.size()),
                          .leads = one.leads});
    }
    return groups;
}

} // namespace

std::vector<Group> groupLayers(const RunView &run, const QList<int> &layers, GroupBy groupBy,
                               const std::stop_token &stop)
{
    if (groupBy == GroupBy::Class)
        return groupsOfClasses(run, layers, stop);
    Grouper grouper(run, groupBy);
    for (const int index : layers) {
        throwIfStopped(stop);
        grouper.add(index);
    }
    std::vector<Group> groups = grouper.takeGroups();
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
