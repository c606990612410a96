#pragma once

#include "columnsmodel.h"
#include "straggler.h"

namespace Layerscope {

// A row for the calls of each kind, process group and size.
std::shared_ptr<ColumnsModel> collectivesTable(const JobWaits &waits);

} // namespace Layerscope
