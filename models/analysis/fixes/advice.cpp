#include "advice.h"

#include "fixranking.h"
#include "fixrules.h"
#include "jobreplay.h"
#include "jobs.h"
#include "notices.h"
#include "overhead.h"
#include "straggler.h"
#include "tr.h"
#include "weakcache.h"

#include <future>

namespace Layerscope {
namespace {

// The finding of the rank with most at stake, with the picks of each rank that found the same.
Finding mergedOverRanks(const QMap<int, Finding> &byRank, const RunViews &job)
{
    Finding merged = *std::ranges::max_element(byRank, {}, &Finding::stakeS);
    Fix fix = *merged.fix;
    for (Speedup &speedup : fix.change.speedups)
        speedup.picks.assign(job.size(), {});
    QList<int> ranks;
    for (const auto &[position, own] : byRank.asKeyValueRange()) {
        if (own.fix->title != fix.title)
            continue;
        ranks += job.size() > 1 ? rankOf(job[position]) : 0;
        for (size_t index = 0; index < fix.change.speedups.size(); ++index)
            fix.change.speedups[index].picks[position] =
                own.fix->change.speedups[index].picks.front();
    }
    if (job.size() > 1) {
        const int top = rankOf(*findRun(job, merged.layers.run));
        merged.text =
            (ranks.size() > 1
                 ? Tr::tr("Rank %1, the most affected of %2: %3").arg(top).arg(ranks.size())
                 : Tr::tr("Rank %1: %2").arg(top))
                .arg(merged.text);
    }
    merged.fix = std::make_shared<const Fix>(std::move(fix));
    return merged;
}

bool recordsShapes(const RunView &run)
{
    return std::ranges::any_of(run.layers(),
                               [](const Layer &layer) { return !layer.inputs.isEmpty(); });
}

// Sets the advice's unprofiled step, and returns the change that gives it.
Change removeProfiler(Advice &advice, std::optional<double> measuredS)
{
    const RunView &run = advice.job[advice.position];
    if (!measuredS && run.profile->format != u"pytorch")
        return {};
    const ProfilerOverhead overhead(*advice.graph, recordsShapes(run));
    const auto changeAt = [&](double scale) {
        return Change{.withoutProfiler = std::make_shared<const std::vector<float>>(
                          overhead.sharesWithoutProfiler(scale))};
    };
    const auto stepAt = [&](double scale) {
        return std::min(Replay(*advice.graph, advice.position, changeAt(scale)).stepTimeS(),
                        advice.stepTimeS());
    };
    if (!measuredS) {
        // A step that the GPU bounds stays as it is.
        const double lowS = stepAt(1.5);
        const bool matters = lowS < (1 - leastGain) * advice.stepTimeS();
        advice.unprofiled = matters ? StepPrediction{stepAt(1), lowS, stepAt(0.5)}
                                    : StepPrediction{advice.stepTimeS(), lowS, advice.stepTimeS()};
        return matters ? changeAt(1) : Change();
    }
    advice.unprofiled = {*measuredS, *measuredS, *measuredS};
    double least = 0;
    double most = 8;
    while (most - least > 0.05)
        (stepAt(std::midpoint(least, most)) > *measuredS ? least : most) =
            std::midpoint(least, most);
    return changeAt(least);
}

} // namespace

QString Advice::numbersOf(const QStringList &keys) const
{
    QStringList numbers;
    for (qsizetype index = 0; index < fixes.size(); ++index) {
        if (keys.contains(fixes[index].fix->key))
            numbers += QString::number(index + 1);
    }
    return (numbers.size() == 1 ? Tr::tr("fix %1") : Tr::tr("fixes %1")).arg(listed(numbers));
}

Findings suggestedFixes(const RunViews &job, const ReplayGraph &graph, const std::stop_token &stop)
{
    QMap<QString, QMap<int, Finding>> found; // By key and rank.
    for (int position = 0; position < job.size(); ++position) {
        throwIfStopped(stop);
        if (graph.ranks[position].chains.empty())
            continue;
        for (const Finding &finding : candidateFixes(Evidence(job[position], &graph, position)))
            found[finding.fix->key][position] = finding;
    }
    Findings fixes =
        graph.has(ReplayGraph::Link::Kind::Arrival) ? jobFindings(job, stop) : Findings();
    for (const QMap<int, Finding> &byRank : std::as_const(found))
        fixes += mergedOverRanks(byRank, job);
    return fixes;
}

QString obstacleToReplay(const RunViews &job)
{
    const auto lostKernels = [](const RunView &run) {
        return run.run->caveat == Caveat::LostKernels;
    };
    return std::ranges::any_of(job, lostKernels)
               ? Tr::tr("the profiler lost kernels, whose time would count as waiting")
               : QString();
}

std::shared_ptr<const Advice> adviceFor(const RunView &run, const RunViews &openRuns,
                                        std::optional<double> measuredS,
                                        const std::stop_token &stop)
{
    Advice advice{replayedWith(run, openRuns)};
    advice.position = int(findRun(advice.job, run.id) - advice.job.constData());
    advice.graph = replayGraphOf(advice.job, stop);
    advice.obstacle = advice.graph
                          ? obstacleToReplay(advice.job)
                          : Tr::tr("a file has changed or is gone, so its events cannot be read");
    if (!advice.obstacle.isEmpty() || advice.graph->ranks[advice.position].steps.empty())
        return std::make_shared<const Advice>(std::move(advice));

    using Key =
        std::tuple<const ReplayGraph *, RunId, const DevicePeaks *, QString, std::optional<double>>;
    static WeakCache<Key, Advice> known;
    const QString settings = run.conditions[Condition::Pass] + run.conditions[Condition::Precision]
                             + run.conditions[Condition::Runtime];
    return known.get({advice.graph.get(), run.id, run.peaks.get(), settings, measuredS}, [&] {
        // The two threads fill different members.
        auto unprofiled =
            std::async(std::launch::async, removeProfiler, std::ref(advice), measuredS);
        FixRanking ranking(*advice.graph, advice.position,
                           suggestedFixes(advice.job, *advice.graph, stop), stop);
        advice.combined = ranking.combined();
        advice.together = ranking.together();
        advice.fixes = ranking.offered(unprofiled.get());
        return std::make_shared<const Advice>(std::move(advice));
    });
}

QString formatPredicted(double timeS)
{
    return formatRoundQuantity(QString::number(timeS, 'g', 3).toDouble(), Unit::Seconds);
}

QString formatPredicted(const StepPrediction &prediction)
{
    return Tr::tr("%1 (%2 to %3)")
        .arg(formatPredicted(prediction.stepTimeS), formatPredicted(prediction.lowS),
             formatPredicted(prediction.highS));
}

bool isAboutAFix(const Finding &finding)
{
    return finding.fix || finding.rule == u"host-bound";
}

Findings withAdvice(Findings findings, const Advice &advice)
{
    if (!advice.obstacle.isEmpty())
        return findings;
    findings.removeIf([&](const Finding &finding) {
        return isAboutAFix(finding) && findRun(advice.job, finding.layers.run);
    });
    Findings fixes = advice.fixes;
    for (Finding &finding : fixes) {
        const Fix &fix = *finding.fix;
        finding.text =
            (fix.after.isEmpty() ? Tr::tr("%1, to gain about %2.")
                                 : Tr::tr("%1, to gain about %2 more after those above."))
                .arg(fix.title, formatPredicted(fix.gainS));
        finding.remedy.clear();
    }
    return fixes + findings;
}

} // namespace Layerscope
