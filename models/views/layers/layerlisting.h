#pragma once

#include "grouping.h"
#include "textfilter.h"

namespace Layerscope {

// The layers of one or more runs that match a filter, singly or in groups.
struct LayerListing
{
    struct Row
    {
        int run = 0;
        int layer = -1; // Or, for a group, its first direct member if it has any.
        int group = -1; // -1 for a single layer.
    };

    RunViews runs;
    GroupBy groupBy = GroupBy::None;
    TextFilter filter;
    QList<std::optional<double>> totalsS; // Of each run, whatever the filter.
    std::vector<Row> rows;
    std::vector<int> parents; // Of each row, or -1. Empty without groups.
    std::vector<Group> groups;
    qsizetype layerCount = 0;
};

LayerListing listLayers(const RunViews &runs, GroupBy groupBy = GroupBy::None,
                        const TextFilter &filter = {}, const std::stop_token &stop = {});
QList<int> matchingLayers(const RunView &run, const TextFilter &filter);

} // namespace Layerscope
