#include "whatif.h"

#include "fixrules.h"
#include "jobreplay.h"
#include "notices.h"
#include "tr.h"
#include "weakcache.h"

namespace Layerscope {
namespace {

// It stays the same while the user tries changes.
std::shared_ptr<const WhatIf::Recorded> replayAsRecorded(const WhatIf &result, PathBy by,
                                                         const std::stop_token &stop)
{
    static WeakCache<std::tuple<const ReplayGraph *, int, PathBy>, WhatIf::Recorded> replays;
    return replays.get({result.graph.get(), result.position, by}, [&] {
        Replay replay(*result.graph, result.position);
        std::vector<PathEntry> path = entriesOf(replay, replay.typicalPath(), result.job, by, stop);
        return std::make_shared<const WhatIf::Recorded>(
            WhatIf::Recorded{result.graph, std::move(replay), std::move(path)});
    });
}

void addSpeedup(WhatIf &result, const QString &key, const NamedSpeedup &speedup)
{
    if (result.change.speedups.size() == Change::mostSpeedups) {
        result.mistakes[key] =
            Tr::tr("at most %1 things can be made faster or removed").arg(Change::mostSpeedups);
    } else if (auto picks = picksOf(speedup.text, *result.graph, result.job)) {
        result.change.speedups.push_back({std::move(*picks), speedup.timeLeft()});
        result.speedups += speedup;
    } else {
        result.mistakes[key] = Tr::tr("no kernel, category, layer, range or function matches “%1”")
                                   .arg(shortened(speedup.text));
    }
}

void addFixes(WhatIf &result, const QStringList &keys, const std::stop_token &stop)
{
    const Findings suggested = suggestedFixes(result.job, *result.graph, stop);
    for (const QString &key : fixKeys()) {
        if (!keys.contains(key))
            continue;
        const auto found =
            std::ranges::find(suggested, key, [](const Finding &one) { return one.fix->key; });
        if (found == suggested.end()) {
            result.mistakes["fix"] =
                Tr::tr("the trace has too little that the fix “%1” would change").arg(key);
        } else {
            result.change.add(found->fix->change);
            result.fixes += *found;
        }
    }
}

void readChange(WhatIf &result, const WhatIfOptions &options, const std::stop_token &stop)
{
    const QList<Option::Choice> choices = assumptionChoices();
    for (int index = 0; index < choices.size(); ++index) {
        if (options.assume.contains(choices[index].key))
            result.assumptions += Assumption(index);
    }
    result.change.assumptions = result.assumptions;
    if (!options.fixes.isEmpty())
        addFixes(result, options.fixes, stop);
    for (const QString &text : options.remove)
        addSpeedup(result, "remove", {text.trimmed()});
    for (const QString &spelling : options.faster) {
        if (const auto speedup = NamedSpeedup::parse(spelling))
            addSpeedup(result, "faster", *speedup);
        else
            result.mistakes["faster"] =
                Tr::tr("“%1” needs a name and a factor of 1 or more, such as gemm=2")
                    .arg(shortened(spelling));
    }
}

QString refusalOf(const WhatIf &result)
{
    if (!result.mistakes.isEmpty())
        return result.mistakes.first();
    if (QString obstacle = obstacleToReplay(result.job); !obstacle.isEmpty())
        return obstacle;
    for (const Assumption assumption : result.assumptions) {
        if (QString objection = objectionTo(assumption, *result.graph, result.position);
            !objection.isEmpty())
            return objection;
    }
    return {};
}

void tryAssumptions(WhatIf &result, const std::stop_token &stop)
{
    for (int index = 0; index < assumptionChoices().size(); ++index) {
        throwIfStopped(stop);
        const auto assumption = Assumption(index);
        if (objectionTo(assumption, *result.graph, result.position).isEmpty())
            result.alternatives.push_back(
                {assumption, predict(Replay(*result.graph, result.position, {{assumption}}))});
    }
    // A wide range is a weak promise, so the top of it decides.
    std::vector<WhatIf::Alternative> &all = result.alternatives;
    std::ranges::stable_sort(all, {}, [](const auto &one) { return one.prediction.highS; });
    // The others would only hide a slow loader or a straggler, so these lead if they gain half as
    // much.
    const auto gainOf = [&](const auto &one) {
        return result.stepTimeS() - one.prediction.stepTimeS;
    };
    const auto cause = std::ranges::find_if(all, [&](const WhatIf::Alternative &one) {
        return (one.assumption == Assumption::FastLoader
                || one.assumption == Assumption::NoStraggler)
               && one.prediction.highS < result.stepTimeS()
               && 2 * gainOf(one) > gainOf(all.front());
    });
    if (cause != all.end())
        std::rotate(all.begin(), cause, cause + 1);
}

} // namespace

WhatIf whatIf(const RunView &run, const RunViews &openRuns, const WhatIfOptions &options,
              const std::stop_token &stop)
{
    throwIfStopped(stop);
    WhatIf result{run};
    if (!run.run || !canBeReplayed(run)) {
        result.obstacle = Tr::tr(
            "What If needs a trace with steps or with GPU work, such as one from torch.profiler.");
        return result;
    }
    result.job = replayedWith(run, openRuns);
    result.position = int(findRun(result.job, run.id) - result.job.constData());
    result.graph = replayGraphOf(result.job, stop);
    if (!result.graph) {
        result.obstacle = Tr::tr("A file has changed or is gone, so its events cannot be read.");
        return result;
    }
    result.recorded = replayAsRecorded(result, options.by, stop);

    readChange(result, options, stop);
    result.refusal = refusalOf(result);
    throwIfStopped(stop);
    if (!result.refusal.isEmpty())
        return result;
    if (result.change.isEmpty())
        tryAssumptions(result, stop);
    else
        result.prediction =
            predict(result.changed.emplace(*result.graph, result.position, result.change));
    return result;
}

} // namespace Layerscope
