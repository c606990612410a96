#include "jobreplay.h"

#include "collectivematching.h"
#include "jobs.h"
#include "weakcache.h"

namespace Layerscope {
namespace {

std::shared_ptr<const ReplayGraph> buildGraph(const RunViews &job, const std::stop_token &stop)
{
    const CollectiveMatches matches =
        job.size() > 1 ? matchCollectives(job, stop) : CollectiveMatches{.shiftsNs = {0}};
    std::vector<ReplayGraph::Rank> ranks;
    for (const RunView &run : job) {
        ranks.push_back({run.timeline(stop), withAStep(run.run->timelineSummary),
                         matches.shiftsNs[ranks.size()]});
        throwIfStopped(stop);
        if (!ranks.back().timeline)
            return nullptr;
    }
    std::vector<ReplayGraph::CollectiveParts> collectives;
    for (const auto *matched : {&matches.matched, &matches.transfers}) {
        for (const MatchedCollective &collective : *matched) {
            ReplayGraph::CollectiveParts &parts = collectives.emplace_back();
            for (const MatchedCollective::Part &part : collective.parts)
                parts.emplace_back(part.position, part.own->span.startNs);
        }
    }
    return std::make_shared<const ReplayGraph>(std::move(ranks), collectives);
}

} // namespace

bool canBeReplayed(const RunView &run)
{
    return run.trace() && (run.trace()->leadingStep() || run.trace()->wholeSplit);
}

std::shared_ptr<const ReplayGraph> replayGraphOf(const RunViews &job, const std::stop_token &stop)
{
    // The key is owned, since a graph may hold only a copy of a summary.
    using Key = std::vector<std::shared_ptr<const TimelineSummary>>;
    static WeakCache<Key, ReplayGraph> graphs;
    Key key;
    key.reserve(job.size());
    for (const RunView &run : job)
        key.push_back(run.run->timelineSummary);
    return graphs.get(key, [&] { return buildGraph(job, stop); });
}

RunViews replayedWith(const RunView &run, const RunViews &openRuns)
{
    const RunViews job = jobOf(openRuns, run.id);
    return job.isEmpty() ? RunViews{run} : job;
}

} // namespace Layerscope
