#pragma once

#include "runview.h"

namespace Layerscope {

// The findings and every chart and table that applies to the runs, as one HTML file.
QByteArray makeReport(const RunViews &runs, RunId baseline = RunId::None,
                      std::optional<double> budgetS = {});

} // namespace Layerscope
