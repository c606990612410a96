#pragma once

#include "figures.h"
#include "stop.h"

namespace Layerscope {

enum class GroupBy { None, Type, Workload, Module, Class };

struct Group
{
    QString name; // For a module, its whole path.
    QList<int> layers; // For a module, only those directly in it.
    int parent = -1; // The enclosing module's group, which comes earlier in the list.
    bool hasOneType = false;
    bool hasOneWorkload = false;
    Figures own;
    Figures inclusive; // With the modules inside it.
    // These are only of a class, whose groups do not nest although their modules do.
    QList<int> inclusiveLayers;
    int modules = 0;
    bool leads = false;
};

// Each of the given layers is in exactly one group. Groups are in order of first appearance.
std::vector<Group> groupLayers(const RunView &run, const QList<int> &layers, GroupBy groupBy,
                               const std::stop_token &stop = {});
QList<int> allLayers(const RunView &run);

} // namespace Layerscope
