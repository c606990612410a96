#include "whatif.h"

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

void readChange(WhatIf &result, const WhatIfOptions &options)
{
    const QList<Option::Choice> choices = assumptionChoices();
    for (int index = 0; index < choices.size(); ++index) {
        if (options.assume.contains(choices[index].key))
            result.change.assumptions += Assumption(index);
    }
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
    if (std::ranges::any_of(
            result.job, [](const RunView &run) { return run.run->caveat == Caveat::LostKernels; }))
        return Tr::tr("the profiler lost kernels, whose time would count as waiting");
    for (const Assumption assumption : result.change.assumptions) {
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
    if (!run.run || !run.trace()) {
        result.obstacle = Tr::tr("What If needs a trace, such as one from torch.profiler.");
        return result;
    }
    if (!run.trace()->leadingStep()) {
        result.obstacle = Tr::tr("The trace has no whole step to replay. If it holds several "
                                 "iterations, or just one, the setting “iterations” says so.");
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

    readChange(result, options);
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
