#pragma once

#include "columnsmodel.h"
#include "serving.h"

namespace Layerscope {

std::shared_ptr<ColumnsModel> phasesTable(const Serving &serving, const RunView &run,
                                          const Caption &caption,
                                          const std::function<Record()> &furtherContent);
std::shared_ptr<ColumnsModel> decodeCostsTable(const Serving &serving, const RunView &run);
// The kernels of the model's block, with all its copies folded into one.
std::shared_ptr<ColumnsModel> blockTable(const RunView &run);

} // namespace Layerscope
