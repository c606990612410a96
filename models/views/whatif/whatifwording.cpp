#include "whatifwording.h"

#include "fixrules.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

using Link = ReplayGraph::Link;

QString describePrediction(const QString &change, const StepPrediction &prediction, double stepS)
{
    if (prediction.stepTimeS > (1 - leastGain) * stepS)
        return Tr::tr("With %1, a step would still take about %2")
            .arg(change, formatPredicted(prediction.stepTimeS));
    return Tr::tr("With %1, a step would take about %2 instead of %3")
        .arg(change, formatPredicted(prediction), formatPredicted(stepS));
}

// "62% GPU work and 31% host code"
QString describeShares(const std::array<double, pathSideCount> &timesS)
{
    std::vector<std::pair<double, PathSide>> sides;
    double allS = 0;
    for (size_t side = 0; side < timesS.size(); ++side) {
        sides.emplace_back(timesS[side], PathSide(side));
        allS += timesS[side];
    }
    std::ranges::sort(sides, std::greater());
    QStringList parts;
    for (const auto &[timeS, side] : sides) {
        if (timeS > 0.05 * allS)
            parts += QString("%1% %2").arg(qRound(100 * timeS / allS)).arg(pathSideText(side));
    }
    return parts.isEmpty() ? Tr::tr("empty") : listed(parts);
}

QString describeChanged(const WhatIf &result)
{
    QStringList changes;
    for (const Finding &finding : result.fixes)
        changes += Tr::tr("the fix “%1”").arg(finding.fix->title);
    for (const Assumption assumption : result.assumptions)
        changes += describe(assumption);
    for (const NamedSpeedup &speedup : result.speedups)
        changes += speedup.description();
    const QString lead =
        describePrediction(listed(changes), *result.prediction, result.stepTimeS());
    if (result.changed->isHostBehind())
        return Tr::tr("%1, and the host is then the limit.").arg(lead);
    std::array<double, pathSideCount> timesS{};
    for (const PathPiece &piece : result.changed->typicalPath())
        timesS[size_t(sideOf(*result.graph, piece))] += piece.span.seconds();
    return Tr::tr("%1. Its critical path is then %2.").arg(lead, describeShares(timesS));
}

QString recordedShares(const WhatIf &result)
{
    std::array<double, pathSideCount> timesS{};
    for (const PathEntry &entry : result.recorded->path)
        timesS[size_t(entry.side)] += entry.timeS;
    return describeShares(timesS);
}

QString headlineOf(const WhatIf &result)
{
    if (result.prediction)
        return describeChanged(result);
    const QString shares = recordedShares(result);
    const double stepS = result.stepTimeS();
    if (!result.alternatives.empty()
        && result.alternatives.front().prediction.highS < (1 - leastGain) * stepS) {
        const auto &[assumption, prediction] = result.alternatives.front();
        return Tr::tr("%1. The critical path is now %2.")
            .arg(describePrediction(describe(assumption), prediction, stepS), shares);
    }
    const QString path = describeRecordedPath(result);
    return result.refusal.isEmpty()
               ? path
               : Tr::tr("There is no prediction: %1. %2").arg(result.refusal, path);
}

QStringList noticesOf(const WhatIf &result)
{
    const ReplayGraph &graph = *result.graph;
    const TimelineSummary &trace = *result.run.trace();
    QStringList notices;
    if (result.prediction) {
        for (const Assumption assumption : result.change.assumptions)
            notices += noticeOf(assumption);
    }
    if (result.prediction && result.change.hasRanges())
        notices += Tr::tr("The time of the new code is an estimate, and everything else keeps its "
                          "recorded time.");
    if (result.prediction && !result.speedups.isEmpty())
        notices += Tr::tr("Everything else keeps its recorded time. A layer, range or function "
                          "includes the kernels that it launches.");
    if (!trace.leadingStep())
        notices +=
            Tr::tr("The trace has no whole step, so all of the recording is replayed as one.");
    else if (trace.leadingStep()->count > 1)
        notices += Tr::tr("The recorded step is the one nearest to the mean, and takes %1.")
                       .arg(formatTime(
                           result.recorded->replay.spanOf(result.recorded->replay.typicalStep())
                               .seconds()));
    else
        notices += Tr::tr("Only one step counts, so the replay cannot show how steps overlap.");
    if (graph.has(Link::Kind::UnseenRanks))
        notices += Tr::tr("The other side of some collectives is not open, so their waits are kept "
                          "as recorded.");
    if (std::ranges::any_of(trace.collectives,
                            [](const Collective &one) { return one.shape.isOnHost; }))
        notices += Tr::tr("Collectives on the host count as host code, their waits included.");
    if (!trace.gpus.empty() && !trace.hasLaunches)
        notices += Tr::tr("The trace has no launches, so gaps on the GPU keep their length.");
    if (trace.tracesPython)
        notices += Tr::tr("Recording Python stacks slows the host, so faster host code gains less "
                          "without the profiler.");
    if (!result.run.profile->isComplete() || result.run.run->caveat == Caveat::LostKernels)
        notices += sourceNotices({result.run});
    return notices;
}

} // namespace

Caption whatIfCaption(const WhatIf &result)
{
    if (!result.recorded)
        return {.headline = result.obstacle,
                .sources = result.run.run ? sourceFiles({result.run}) : QStringList()};
    const QString title = result.job.size() > 1 ? Tr::tr("What if: %1, with %Ln other rank(s)",
                                                         nullptr, result.job.size() - 1)
                                                : Tr::tr("What if: %1");
    return {title.arg(result.run.label), headlineOf(result), noticesOf(result),
            sourceFiles(result.job)};
}

QString describeRecordedPath(const WhatIf &result)
{
    return Tr::tr("A step takes %1, and its critical path is %2.")
        .arg(formatTime(result.stepTimeS()), recordedShares(result));
}

} // namespace Layerscope
