#include "stepwording.h"

#include "figures.h"
#include "notices.h"
#include "quantity.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

constexpr double notableShare = 0.05;

QString stepTakes(const RunView &run)
{
    const QString time = formatTime(*run.run->stepTimeS);
    if (run.trace() && run.trace()->stepSource == StepSource::Found)
        return Tr::tr("An inferred step takes %1").arg(time);
    if (!run.trace() || run.trace()->leadingKind == StepKind::Plain)
        return Tr::tr("A step takes %1").arg(time);
    return Tr::tr("A %1 step takes %2").arg(stepKindKey(run.trace()->leadingKind), time);
}

QString withShare(double partS, double wholeS)
{
    return QString("%1 (%2)").arg(formatTime(partS), formatShare(partS / wholeS));
}

} // namespace

QString describeSplit(const Split &split)
{
    const double lengthS = split.lengthS();
    if (lengthS <= 0)
        return Tr::tr("the GPU does nothing");
    QList<std::pair<double, QString>> parts;
    const auto add = [&](double timeS, const QString &text) {
        if (timeS >= notableShare * lengthS)
            parts.emplace_back(timeS, text.arg(withShare(timeS, lengthS)));
    };
    const IdleCause cause = split.mainCause();
    add(split.idleS(), (split[cause] > split.idleS() / 2 ? Tr::tr("is idle for %3, mostly %1 (%2)")
                                                         : Tr::tr("is idle for %3, %2 of that %1"))
                           .arg(idleCauseText(cause), formatTime(split[cause])));
    add(split.communicationS, Tr::tr("only communicates for %1"));
    add(split.copyS, Tr::tr("only copies for %1"));
    add(split.unknownS(), Tr::tr("was not recorded for %1"));
    if (parts.isEmpty())
        return Tr::tr("the GPU computes for %1 of that").arg(formatShare(split.computeS / lengthS));
    std::ranges::sort(parts, std::greater());
    return parts.size() == 1 ? Tr::tr("the GPU %1").arg(parts[0].second)
                             : Tr::tr("the GPU %1, and %2").arg(parts[0].second, parts[1].second);
}

QString describeStep(const RunView &run)
{
    const TimelineSummary *trace = run.trace();
    if (!trace)
        return Tr::tr("Steps need a trace, such as one from torch.profiler or ONNX Runtime.");
    const MeanStep *step = run.run->stepTimeS ? trace->leadingStep() : nullptr;
    if (step && step->split)
        return Tr::tr("%1; %2.").arg(stepTakes(run), describeSplit(*step->split));
    if (step && step->dataLoadingS >= notableShare * step->timeS)
        return Tr::tr("%1 on the host, of which %2 load data; no GPU work was recorded.")
            .arg(stepTakes(run), withShare(step->dataLoadingS, step->timeS));
    if (step)
        return Tr::tr("%1 on the host; no GPU work was recorded.").arg(stepTakes(run));
    if (trace->wholeSplit)
        return (trace->steps.empty() ? Tr::tr("The trace has no steps. Of %1 from the first GPU "
                                              "work to the last, %2.")
                                     : Tr::tr("No step was recorded whole. Of %1 from the first "
                                              "GPU work to the last, %2."))
            .arg(formatTime(trace->wholeSplit->lengthS()), describeSplit(*trace->wholeSplit));
    return Tr::tr("The trace covers %1, with neither whole steps nor GPU work.")
        .arg(formatTime(trace->span.seconds()));
}

QString stepBesideLayers(const RunView &run)
{
    if (run.run->isWholeNetwork())
        return {};
    const auto sumS = run.run->stepTimeS ? totalTime(run) : std::nullopt;
    if (!sumS)
        return {};
    const MeanStep *step = run.trace() ? run.trace()->leadingStep() : nullptr;
    if (step && step->split && step->split->idleS() >= notableShare * step->timeS)
        return Tr::tr("%1, with the GPU idle for %2; its layers add up to %3.")
            .arg(stepTakes(run), formatShare(step->split->idleS() / step->timeS),
                 formatTime(*sumS));
    return (*sumS > 1.05 * *run.run->stepTimeS && step && step->split
                ? Tr::tr("%1; its layers add up to %2, since kernels overlap or steps differ.")
                : Tr::tr("%1; its layers add up to %2."))
        .arg(stepTakes(run), formatTime(*sumS));
}

QString stepsBesideLayers(const RunViews &runs, const QStringList &labels)
{
    QMultiMap<double, QString> texts;
    for (qsizetype index = 0; index < runs.size(); ++index) {
        const auto stepS = runs[index].run->stepTimeS;
        const auto sumS = stepS ? totalTime(runs[index]) : std::nullopt;
        if (!sumS || runs[index].run->isWholeNetwork())
            return {};
        texts.insert(*stepS, Tr::tr("%1 on %2 (layers: %3)")
                                 .arg(formatTime(*stepS), labels[index], formatTime(*sumS)));
    }
    return texts.isEmpty() ? QString() : Tr::tr("A step takes %1.").arg(listed(texts.values(), 3));
}

QStringList lateStartNotices(const RunView &run)
{
    const MeanStep *step = run.trace() ? run.trace()->leadingStep() : nullptr;
    if (!step || !step->split || (*step->split)[IdleCause::AfterLaunch] < step->timeS / 2)
        return {};
    return {Tr::tr("For %1 of a step, launched work waits while nothing is recorded. The GPU is "
                   "probably busy with another process, or with work that the file lacks.")
                .arg(formatTime((*step->split)[IdleCause::AfterLaunch]))};
}

QStringList stepNotices(const RunView &run)
{
    const TimelineSummary *trace = run.trace();
    if (!trace)
        return {};
    QStringList notices;
    const auto marked = [&](Step::Mark mark) {
        return std::ranges::count(trace->steps, mark, &Step::mark);
    };
    const MeanStep *step = trace->leadingStep();
    if (step && step->count == 1)
        notices += Tr::tr("The step time is that of a single step.");
    else if (step)
        notices += Tr::tr("The step time is the mean of %1 steps, with a spread of %2.")
                       .arg(formatCount(step->count), formatTime(*step->spreadS));
    if (const qint64 count = marked(Step::Mark::Outlier); count > 0 && step)
        notices +=
            Tr::tr("The mean includes %Ln outlier(s); the median step takes %1.", nullptr, count)
                .arg(formatTime(step->medianS));
    for (const MeanStep &other : trace->means) {
        if (&other != step)
            notices += Tr::tr("A %1 step takes %2 (%Ln step(s)).", nullptr, other.count)
                           .arg(stepKindKey(other.kind), formatTime(other.timeS));
    }
    if (!trace->wholeSplit)
        return notices;

    notices += lateStartNotices(run);
    if (trace->gpus.size() > 1)
        notices +=
            Tr::tr("Steps are split over %1 GPUs together, so idle means that none was working.")
                .arg(trace->gpus.size());
    const Split &split = step && step->split ? *step->split : *trace->wholeSplit;
    if (split[IdleCause::LaunchUnknown] > split.idleS() / 2 && !trace->hasLaunches)
        notices += Tr::tr("The trace has no launches, so it cannot say why the GPU is idle.");
    if (trace->wholeSplit->unknownS() >= 0.01 * trace->wholeSplit->lengthS())
        notices += Tr::tr("The profiler lost kernels, so %1 of the recording is unknown, not idle.")
                       .arg(formatTime(trace->wholeSplit->unknownS()));
    if (trace->tracesPython
        && split.sum(IdleCause::Operators, IdleCause::Python) >= notableShare * split.lengthS())
        notices += Tr::tr("Recording Python stacks slows the host, so the GPU is probably less "
                          "idle without the profiler.");
    return notices;
}

} // namespace Layerscope
