#include "figures.h"
#include "kernelgroups.h"
#include "notices.h"
#include "overview.h"
#include "serving.h"
#include "stepwording.h"
#include "tr.h"

namespace Layerscope {
namespace {

// How near the layers are to their roofs, if that is known of most of their time.
QString describeRoof(const RunView &run)
{
    const Figures total = totalOf(run);
    if (total.roofedTimeS < 0.5 * total.timeS.value_or(0) || total.shareOfRoof() > 1
        || !total.shareOfRoof())
        return {};
    return (total.bound() == u"memory"
                ? Tr::tr("Its layers are mostly bound by memory, and reach %1 of their roof.")
                : Tr::tr("Its layers are mostly bound by compute, and reach %1 of their roof."))
        .arg(formatShare(*total.shareOfRoof()));
}

QString describeBusyGpu(const RunView &run, const MeanStep &step)
{
    std::vector<KernelGroup> categories = kernelsByCategory(kernelsByName(run));
    const auto timeOf = [](const KernelGroup &group) { return group.total.perIterationS; };
    const double allS =
        std::transform_reduce(categories.begin(), categories.end(), 0.0, std::plus(), timeOf);
    QString text = Tr::tr("It is GPU-bound, with compute for %1 of the %2")
                       .arg(formatShare(step.split->computeS / step.timeS), formatTime(step.timeS));
    if (allS > 0) {
        const KernelGroup &top = *std::ranges::max_element(categories, {}, timeOf);
        if (top.category != KernelCategory::Other)
            text += Tr::tr("; %1 of that is in %2 kernels")
                        .arg(formatShare(timeOf(top) / allS), categoryKey(top.category));
    }
    return (text + ". " + describeRoof(run)).trimmed();
}

QString describeHealthy(const RunView &run)
{
    const auto summary = withAStep(run.run->timelineSummary);
    const MeanStep &step = *summary->leadingStep();
    if (!step.split)
        return describeStep(run) + ' ' + Tr::tr("Layers and Source show where that time goes.");
    const QString lead = run.run->stepTimeS
                             ? Tr::tr("No known fix would gain 2% of a step.")
                             : Tr::tr("No known fix would gain 2% of the recording.");
    if (servesText(run))
        return describeServing(servingOf(run), run) + ' ' + lead;
    return lead + ' '
           + (step.split->computeS > 0.8 * step.timeS ? describeBusyGpu(run, step)
                                                      : describeStep(run));
}

QString headlineOf(const Overview &overview)
{
    const Advice &advice = *overview.advice;
    if (!advice.obstacle.isEmpty())
        return Tr::tr("%1 No gain can be predicted: %2.")
            .arg(describeStep(overview.run), advice.obstacle);
    if (advice.fixes.isEmpty())
        return describeHealthy(overview.run);
    const Fix &first = *advice.fixes.first().fix;
    const QString kind = stepKindKey(overview.run.trace()->leadingKind);
    QString text = (overview.run.run->stepTimeS
                        ? Tr::tr("%1 first: a %4step would go from %2 to about %3.")
                              .replace("%4", kind.isEmpty() ? kind : kind + ' ')
                        : Tr::tr("%1 first: the recording would go from %2 to about %3."))
                       .arg(first.title, formatPredicted(advice.stepTimeS()),
                            formatPredicted(first.prediction));
    if (first.mayBeOverhead())
        text += ' ' + overheadWarning(first);
    if (advice.together)
        text += ' '
                + Tr::tr("With %1 it would take about %2.")
                      .arg(advice.numbersOf(advice.combined),
                           formatPredicted(advice.together->stepTimeS));
    return text;
}

QStringList noticesOf(const Overview &overview)
{
    const RunView &run = overview.run;
    const Advice &advice = *overview.advice;
    QStringList notices;
    if (servesText(run) && !advice.fixes.isEmpty())
        notices += describeServing(servingOf(run), run);
    if (advice.fixes.size() > 1)
        notices += Tr::tr("Gains do not add up.");
    if (overview.measuredS && advice.graph && *overview.measuredS > advice.stepTimeS())
        notices += Tr::tr("Your step is longer than the recorded one, so the two runs differ.");
    else if (overview.showsUnprofiled() && !advice.fixes.isEmpty())
        notices += Tr::tr("Predictions are of the step under the profiler.");
    if (overview.work.matrixFlops && overview.ratedStepS())
        notices +=
            (run.conditions[Condition::Pass] == trainingPass
                 ? Tr::tr("A step has %1%2 of matrix work, with the backward pass and without "
                          "recomputation.")
                 : Tr::tr("A step has %1%2 of matrix work."))
                .arg(overview.work.lacksFlops ? Tr::tr("at least ") : QString(),
                     formatQuantity(*overview.work.matrixFlops, Unit::Flops));
    if (advice.job.size() > 1)
        notices += Tr::tr("Fixes apply to all ranks; the step and its parts are those of rank %1.")
                       .arg(run.run->rank->rank);
    else if (advice.graph && advice.graph->has(ReplayGraph::Link::Kind::UnseenRanks))
        notices += Tr::tr("The other ranks are not open, so the waits for them stay as recorded.");
    return notices + lateStartNotices(run) + sourceNotices({run});
}

} // namespace

Caption overviewCaption(const Overview &overview)
{
    if (!overview.advice)
        return {.headline = Tr::tr("The Overview needs a trace, such as one from torch.profiler."),
                .sources = overview.run.run ? sourceFiles({overview.run}) : QStringList()};
    const RunViews &job = overview.advice->job;
    const QString title =
        job.size() > 1 ? Tr::tr("Overview: %1, with %Ln other rank(s)", nullptr, job.size() - 1)
                       : Tr::tr("Overview: %1");
    return {title.arg(overview.run.label), headlineOf(overview), noticesOf(overview),
            sourceFiles(job)};
}

QString overheadWarning(const Fix &fix)
{
    if (!fix.mayBeOverhead())
        return {};
    return *fix.unprofiledGainS < 0.1 * fix.gainS
               ? Tr::tr("This gain may be only the profiler’s overhead.")
               : Tr::tr("Without the profiler it may gain only about %1.")
                     .arg(formatPredicted(*fix.unprofiledGainS));
}

QString describeFix(const Finding &finding, const Advice &advice)
{
    const Fix &fix = *finding.fix;
    QStringList parts = {fix.title + '.',
                         finding.text,
                         fix.place.isEmpty() ? QString() : Tr::tr("Where: %1.").arg(fix.place),
                         fix.after.isEmpty()
                             ? QString()
                             : Tr::tr("Its gain comes after %1.").arg(advice.numbersOf(fix.after)),
                         overheadWarning(fix),
                         finding.remedy};
    parts.removeAll({});
    return parts.join(u' ');
}

} // namespace Layerscope
