#pragma once

#include "comparison.h"
#include "tablemodel.h"

namespace Layerscope {

// "21 workloads", or layers if it is by name.
QString describeShared(const Comparison &comparison);
// Empty if no run narrows it.
QString limitingRunNotice(const Comparison &comparison);
// Without what it says of runs that are not in the chart.
Caption chartCaption(const Comparison &comparison, Caption caption);
// The lead on the shared rows, for a chart of their totals. Empty if the ranking is not by them.
QString describeLeadInTotal(const Comparison &comparison);
// The comparison's answer in one sentence.
QString describeComparison(const Comparison &comparison);

} // namespace Layerscope
