#pragma once

#include "runview.h"
#include "stop.h"

namespace Layerscope {

// One run's time over the baseline's, on rows that both have.
struct Ratios
{
    int rows = 0;
    std::optional<double> geomean;
    std::optional<double> sum;
};

struct Comparison
{
    struct Entry
    {
        int run = 0;
        std::optional<double> timeS; // Of one call; the mean, if the run repeats the workload.
        QList<int> layers;
    };

    struct Row
    {
        QString name;
        std::vector<Entry> entries; // Of the runs that have the row, in their order.
        int measuredRuns = 0;
        std::optional<int> winner; // Nothing in a tie, or when the runs are not comparable.

        // A blank one, if the run lacks the row.
        const Entry &of(int run) const;
    };

    // What decides the winner. Runs of one network are ranked on that network.
    enum class Basis { SharedRows, Step, SumOfLayers };

    struct Standing
    {
        std::optional<double> networkTimeS; // Unless the basis is the shared rows.
        int measuredRows = 0;
        int wins = 0;
        std::optional<double> sharedTimeS; // Of one call of each row that every run has.
        int sharedByOthers = 0; // The rows that every other run has.
        Ratios onShared; // On the rows that every run has.
        Ratios pairwise; // On the rows that it shares with the baseline.
    };

    RunViews runs;
    QStringList labels;
    int baseline = 0;
    bool isBaselineChosen = false;
    bool isByName = false; // Rows are layers of one name, not workloads.
    bool isComparable = false;
    // Names match by chance too, so shared ones must hold half of each run's time.
    bool sharesTooLittle = false;
    std::vector<Row> rows;
    int sharedRows = 0;
    QList<Standing> standings; // One per run.
    Basis basis = Basis::SharedRows;
    std::optional<int> winner; // On the shared rows, it is by geometric mean.
    QStringList notices;
    QStringList leftOutNotices; // On runs that are not compared, so no chart has them.
    QString sequel; // A sentence that follows its headline.

    std::optional<double> ratio(const Row &row, int run) const;
    // The run without which the others would share at least half as many rows again.
    std::optional<int> limitingRun() const;
    // A unit of work is one iteration of the network, or else one call of each shared row.
    std::optional<double> timeOfWork(int run) const;
    // Per dollar, it is work per second.
    std::optional<double> workPerDollar(int run) const;
    std::optional<double> workPerJoule(int run) const;
};

// The position of the one smallest value, if at least two are known.
std::optional<int> soleSmallest(const QList<std::optional<double>> &values);

// Without a baseline among the runs, takes the one that is fastest on what all share.
Comparison compareRuns(const RunViews &runs, RunId baseline = RunId::None,
                       const std::stop_token &stop = {});

} // namespace Layerscope
