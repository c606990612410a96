#pragma once

#include "columnsmodel.h"
#include "stacktree.h"

namespace Layerscope::Memory {

// Each has no rows if `state` is null.
std::shared_ptr<ColumnsModel> ownersTable(const State *state);
std::shared_ptr<ColumnsModel> layersTable(const State *state);
std::shared_ptr<ColumnsModel> purposesTable(const State *state);
std::shared_ptr<ColumnsModel> leaksTable(const State *state);
std::shared_ptr<ColumnsModel> treeTable(const State *state, const StackTree *tree);

ColumnsModel::Definition devicesTable(std::vector<Device> devices);
// For JSON. Null if no allocation failed.
QVariant outOfMemoryRecord(const State *state);

} // namespace Layerscope::Memory
