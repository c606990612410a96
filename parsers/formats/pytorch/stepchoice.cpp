#include "stepchoice.h"

#include "quantity.h"
#include "stepkinds.h"
#include "tr.h"

namespace Layerscope::PyTorch {
namespace {

using Trace::Event;
using Steps = std::vector<TimeSpan>;

void dropEmptySteps(Steps &steps, const Process &process, bool areAlike)
{
    const auto callsIn = [&](TimeSpan step) {
        const auto from = [&](qint64 timeNs) {
            return std::ranges::lower_bound(process.calls, timeNs, {}, &Call::startNs);
        };
        return from(step.endNs) - from(step.startNs);
    };
    std::erase_if(steps, [&](TimeSpan step) { return callsIn(step) == 0; });
    // The recording often stops just after the last step began.
    if (areAlike && steps.size() > 1
        && 2 * callsIn(steps.back()) < callsIn(steps[steps.size() - 2]))
        steps.pop_back();
}

// Kernels are written after all operators, so a cut leaves steps that look whole but lack theirs.
void dropCutSteps(Steps &steps, const Process &process, Run &run)
{
    std::vector<qint64> events(steps.size());
    const auto count = [&](const Call &call) {
        if (const int step = stepAt(steps, call.startNs); step >= 0)
            ++events[step];
    };
    if (process.gpuWork.empty())
        std::ranges::for_each(process.calls, count);
    for (const auto &work : process.gpuWork)
        count(process.calls[work.first]);
    while (events.size() > 1 && events.back() < std::max<qint64>(std::ranges::max(events), 1))
        events.pop_back();
    steps.resize(events.size());
    run.notes += Tr::tr("The trace is cut off, so times may be too low.");
    if (process.gpuWork.empty())
        run.notes += Tr::tr("Any GPU kernels were cut off; these are the host’s times.");
}

// Without steps, the whole recording counts as one.
std::vector<qint64> countByStep(const Steps &steps, const std::vector<qint64> &timesNs)
{
    std::vector<qint64> counts(std::max<size_t>(steps.size(), 1));
    for (const qint64 timeNs : timesNs) {
        if (const int step = steps.empty() ? 0 : stepAt(steps, timeNs); step >= 0)
            ++counts[step];
    }
    return counts;
}

// The profiler drops kernels when its buffer is full, or when it stops before the GPU has caught
// up.
void dropStepsThatLostKernels(Steps &steps, const Process &process, Run &run)
{
    if (process.lostLaunchesNs.empty())
        return;
    if (process.gpuWork.empty()) {
        run.caveat = Caveat::LostKernels;
        run.notes += Tr::tr("The GPU was not recorded: the trace has %Ln kernel launch(es) but no "
                            "kernel, so these are the host’s times.",
                            nullptr, std::ssize(process.lostLaunchesNs));
        return;
    }
    // A few launches go without a kernel in sound traces too, such as those of an empty grid.
    constexpr double toleratedShare = 0.01;
    const std::vector<qint64> all = countByStep(steps, process.kernelLaunchesNs);
    const std::vector<qint64> lost = countByStep(steps, process.lostLaunchesNs);
    Steps whole;
    qint64 lacking = 0;
    for (size_t step = 0; step < all.size(); ++step) {
        if (double(lost[step]) > toleratedShare * double(all[step]))
            ++lacking;
        else if (!steps.empty())
            whole.push_back(steps[step]);
    }
    if (lacking > 0 && whole.empty()) {
        run.caveat = Caveat::LostKernels;
        run.notes +=
            Tr::tr("Times are too low: the profiler lost the kernels of %1 of %2 launches.")
                .arg(formatCount(std::ssize(process.lostLaunchesNs)),
                     formatCount(std::ssize(process.kernelLaunchesNs)));
    } else if (lacking > 0) {
        steps = whole;
        run.notes +=
            Tr::tr("Left out, as the profiler lost kernels there: %Ln step(s).", nullptr, lacking);
    }
}

Steps wholeSteps(const std::vector<StepMark> &marks, const Process &process, bool isCutOff,
                 Run &run)
{
    Steps steps;
    for (const StepMark &mark : marks)
        steps.push_back(mark.span);
    dropEmptySteps(steps, process, !marks.empty() && marks.front().kind == StepKind::Plain);
    if (isCutOff)
        dropCutSteps(steps, process, run);
    if (const qint64 dropped = std::ssize(marks) - std::ssize(steps); dropped > 0)
        run.notes += Tr::tr("Left out as empty or unfinished: %Ln step(s).", nullptr, dropped);
    if (!isCutOff)
        dropStepsThatLostKernels(steps, process, run);
    return steps;
}

std::vector<StepMark> marksOf(const Trace::Recording &recording, const Process &process,
                              Events events)
{
    std::vector<StepMark> marks;
    for (const Event *event : events) {
        const QString &name = recording.signatureOf(*event).name;
        const auto kind = servingStepKind(name);
        // An engine samples and schedules between its ranges.
        if (kind && !marks.empty())
            marks.back().span.endNs = event->startNs;
        marks.push_back({name, kind.value_or(StepKind::Plain), {event->startNs, event->endNs()}});
    }
    if (!marks.empty() && marks.back().kind != StepKind::Plain) {
        const Call &last = process.calls.back();
        TimeSpan &span = marks.back().span;
        span.endNs = std::max(span.endNs, last.origin == Call::Operator ? last.event->endNs()
                                                                        : last.startNs + 1);
    }
    return marks;
}

} // namespace

StepChoice chooseSteps(const Trace::Recording &recording, const Process &process,
                       ParseContext &context, Run &run)
{
    const int iterations = process.steps.empty() ? context.iterations() : 0;
    const bool isServing =
        iterations == 0 && process.iterations.size() > (process.steps.empty() ? 0U : 1U);
    const Events events = isServing ? process.iterations : process.steps;
    StepChoice choice{.marks = marksOf(recording, process, events),
                      .firstMark = events.empty() ? nullptr : events.front()};

    const Steps whole = wholeSteps(choice.marks, process, recording.isCutOff, run);
    for (StepMark &mark : choice.marks)
        mark.isWhole = std::ranges::binary_search(whole, mark.span.startNs, {}, &TimeSpan::startNs);
    choice.kind = chooseStepKind(choice.marks, context, run.notes);
    // A lone iteration is all that was recorded, the work around its range included.
    if (isServing && choice.marks.size() == 1)
        return choice;
    if (choice.marks.empty() || choice.kind == StepKind::Plain) {
        choice.chosen = whole;
    } else {
        for (const StepMark &mark : choice.marks) {
            if (mark.isWhole && mark.kind == choice.kind)
                choice.chosen.push_back(mark.span);
        }
    }
    choice.iterations = choice.chosen.empty() ? std::max(iterations, 1) : int(choice.chosen.size());
    if (choice.chosen.empty()) {
        run.notes += iterations > 0 ? Tr::tr("The trace marks no steps; times are divided by the "
                                             "%1 iterations that you set.")
                                          .arg(iterations)
                                    : Tr::tr("The trace marks no steps, so all of it counts as one "
                                             "iteration; the setting “iterations” changes that.");
    }
    return choice;
}

int stepAt(const Steps &steps, qint64 timeNs)
{
    const auto next = std::ranges::upper_bound(steps, timeNs, {}, &TimeSpan::startNs);
    return next == steps.begin() || timeNs > (next - 1)->endNs ? -1 : int(next - steps.begin()) - 1;
}

} // namespace Layerscope::PyTorch
