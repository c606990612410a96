#pragma once

#include "comparison.h"
#include "scaling.h"

namespace Layerscope {

// Something worth acting on, in one sentence. docs/formulas.md gives each rule and its threshold.
struct Finding
{
    QString rule;
    QString text;
    std::optional<double> stakeS; // The time that it is about, per iteration or call.
    LayerSet layers;
};
using Findings = QList<Finding>;

// Most time at stake first. `series` are those of all open runs; some rules need the run's own.
Findings findingsOf(const RunView &run, const QList<Series> &series);
// Of several runs, with each run named in its findings. A series or a job reports each rule once.
Findings findingsOf(const RunViews &runs, const QList<Series> &series);
Findings findingsOf(const Comparison &comparison);
void sortFindings(Findings &findings);

} // namespace Layerscope
