#pragma once

#include "advice.h"
#include "changes.h"
#include "criticalpath.h"

namespace Layerscope {

// What the user asks, as the options spell it.
struct WhatIfOptions
{
    enum class Chart { Steps, Factor };

    QStringList assume;
    QStringList fixes;
    QStringList faster;
    QStringList remove;
    PathBy by = PathBy::Kernel;
    Chart chart = Chart::Steps;
};

// The critical path of a run's step, and the step after a change.
struct WhatIf
{
    struct Alternative
    {
        Assumption assumption = Assumption::FastLoader;
        StepPrediction prediction;
    };

    struct Recorded
    {
        std::shared_ptr<const ReplayGraph> graph;
        Replay replay;
        std::vector<PathEntry> path;
    };

    RunView run;
    RunViews job;
    int position = 0; // Of the run, in the job.
    QString obstacle; // Why there is no replay at all.
    std::shared_ptr<const ReplayGraph> graph;
    std::shared_ptr<const Recorded> recorded;

    Change change;
    Findings fixes; // Those of the change, as are the next two.
    QList<Assumption> assumptions;
    QList<NamedSpeedup> speedups;
    QMap<QString, QString> mistakes; // By the option's key.
    QString refusal; // Why there is no prediction.
    std::optional<Replay> changed;
    std::optional<StepPrediction> prediction;
    // While there is no change: each assumption that the trace supports, the one to try first in
    // front.
    std::vector<Alternative> alternatives;

    double stepTimeS() const { return recorded->replay.recordedStepS(); }
};

WhatIf whatIf(const RunView &run, const RunViews &openRuns, const WhatIfOptions &options,
              const std::stop_token &stop = {});

} // namespace Layerscope
