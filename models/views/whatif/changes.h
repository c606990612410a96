#pragma once

#include "change.h"
#include "option.h"

namespace Layerscope {

// "Twice as fast" or "removed", for whatever a text picks.
struct NamedSpeedup
{
    QString text;
    std::optional<double> factor; // Nothing if it is removed.

    // Nothing unless it is like "gemm=2".
    static std::optional<NamedSpeedup> parse(const QString &spelling);
    QString spelling() const;
    // "“gemm” 2× as fast"
    QString description() const;
    double timeLeft() const { return factor ? 1 / *factor : 0; }
};

// A category picks its kernels. Else the text picks the events or layers of just that name, and if
// there are none, those whose name contains it. Nothing if no rank has any.
std::optional<std::vector<EventPick>> picksOf(const QString &text, const ReplayGraph &graph,
                                              const RunViews &job);

// In the order of the enum.
QList<Option::Choice> assumptionChoices();
// As it goes on from "with ...".
QString describe(Assumption assumption);
// What a prediction takes for granted.
QString noticeOf(Assumption assumption);
// Why that rank's trace cannot support it; empty if it can.
QString objectionTo(Assumption assumption, const ReplayGraph &graph, int position);

} // namespace Layerscope
