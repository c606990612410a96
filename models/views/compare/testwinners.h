#pragma once

#include "columnsmodel.h"

namespace Layerscope {

// Benchmarks often hold several tests, such as a prompt's and a generation's, or several batches.
// Each is a contest of its own.
struct TestWinner
{
    RunView fastest;
    RunView next;
    QString fastestLabel;
    QString nextLabel;
    qsizetype rivals = 0; // With those two.

    double lead() const;
};

// For each model, test and batch that at least two of the runs have measured.
std::vector<TestWinner> testWinners(const RunViews &runs);
// The other side of a language model: generation beside prompts, or the reverse. May be empty.
QString describeOtherPhase(const RunViews &runs, const RunViews &compared);
std::shared_ptr<ColumnsModel> testWinnersTable(const std::vector<TestWinner> &winners);

} // namespace Layerscope
