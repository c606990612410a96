#pragma once

#include "runview.h"

namespace Layerscope {

// "a", "a and b", "a, b and c"
QString listed(const QStringList &items, qsizetype mostNamed = 6);

// Cuts the middle out of a name that is too long for a sentence or a column.
QString shortened(const QString &name, qsizetype longest = 70);
// "107 layers, 74.76 ms sum of listed layers, 733.0 GFLOP"
QString describeRun(const RunView &run);

// What a reader must know about any figure from these runs: lost input, and the runs' notes.
QStringList sourceNotices(const RunViews &runs);
// The names of the files, with no folders, since exports travel.
QStringList sourceFiles(const RunViews &runs);

// The gap between the file's total and the sum of the layers, unless rounding explains it.
QString statedTotalNotice(const RunView &run);

// Names the operators that make the run's FLOPs a lower bound, costliest first.
QString unknownCostNotice(const RunView &run);

// That a training step's FLOPs leave out its backward pass, if they do.
QString forwardFlopsNotice(const RunView &run);

// That the run's rates count three times the forward FLOPs, if they do.
QString trainingRateNotice(const RunView &run);

// Whether times of the two runs may be ranked: neither their passes nor their clocks differ.
bool areComparable(const RunView &a, const RunView &b);
bool areComparable(const RunViews &runs);
// Names differing passes and clocks, and says where the pass is unknown.
QStringList comparabilityNotices(const RunViews &runs);
// Why those of `runs` that are not in `group` were left out of a comparison.
QStringList leftOutNotices(const RunViews &runs, const RunViews &group);

} // namespace Layerscope
