#pragma once

#include "comparison.h"
#include "scaling.h"

namespace Layerscope {

struct Fix;

// Something worth acting on. docs/formulas.md gives each rule and its threshold.
struct Finding
{
    QString rule;
    QString text;
    std::optional<double> stakeS; // The time that it is about, per iteration or call.
    LayerSet layers;
    QString remedy; // Empty if the text has it, or there is none.
    std::shared_ptr<const Fix> fix; // Null unless a replay could try the remedy.

    QString fullText() const { return remedy.isEmpty() ? text : text + ' ' + remedy; }
};
using Findings = QList<Finding>;

// Most time at stake first. `series` are those of all open runs; some rules need the run's own.
Findings findingsOf(const RunView &run, const QList<Series> &series);
// Of several runs, with each run named in its findings. A series or a job reports each rule once.
Findings findingsOf(const RunViews &runs, const QList<Series> &series);
Findings findingsOf(const Comparison &comparison);
void sortFindings(Findings &findings);

} // namespace Layerscope
