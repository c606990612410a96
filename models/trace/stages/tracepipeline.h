#pragma once

#include "launchrecord.h"
#include "stepchoice.h"

namespace Layerscope {

struct TraceOptions
{
    StepSettings steps;
    bool keepsEvents = true; // Else the run keeps only what is worked out from them.
    std::function<void()> checkCancelled = [] {};
    bool recordsLaunches = false; // In the run, for the graphs of another trace.
    // For a trace that replays graphs, in steps of so many tokens. The next is told which were
    // used.
    std::function<std::vector<LaunchSource>(const QList<qint64> &tokens)> findLaunchSources =
        [](const QList<qint64> &) { return std::vector<LaunchSource>(); };
    std::function<void(const std::vector<LaunchSource> &)> reportSources = [](const auto &) {};
};

// An engine's trace of capturing its graphs is no run, since those launches start nothing.
struct OnlyACapture : std::exception
{
};

// Links, nests, finds the steps, makes the layers and sums up. Throws OnlyACapture.
Run analyseTrace(TraceBuilder builder, const TraceOptions &options = {});

} // namespace Layerscope
