#pragma once

#include "columnsmodel.h"

namespace Layerscope {

// Each lists the rows of all the runs that have any.
std::shared_ptr<ColumnsModel> stepsTable(const RunViews &runs,
                                         const std::function<Record()> &furtherContent);
// Of the mean step, or of the whole recording where there is none.
std::shared_ptr<ColumnsModel> idleCausesTable(const RunViews &runs, const std::stop_token &stop);
std::shared_ptr<ColumnsModel> gpusTable(const RunViews &runs);

} // namespace Layerscope
