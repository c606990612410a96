#include "steptiming.h"

namespace Layerscope {
namespace {

constexpr double unusualFactor = 1.5;
constexpr double coldFactor = 3;

// Ranks start their profilers at different times, and the early ones wait in their first
// collective.
void findLateRank(const Timeline &timeline, const Calls &calls, std::vector<MarkContents> &contents)
{
    const Call *first = nullptr;
    qint64 firstNs = 0;
    std::optional<qint64> longestLaterNs;
    for (const Call &call : calls.all) {
        for (const TimelineEvent *work : calls.workOf(call)) {
            if (!timeline.labelOf(*work).collective)
                continue;
            if (!first) {
                first = &call;
                firstNs = work->durationNs;
            } else {
                longestLaterNs = std::max(longestLaterNs.value_or(0), work->durationNs);
            }
        }
    }
    if (!longestLaterNs || first->step < 0)
        return;
    MarkContents &step = contents[first->step];
    step.waitsForLateRank = double(firstNs) > coldFactor * double(*longestLaterNs) && step.busy
                            && 5 * firstNs > step.busy->lengthNs();
}

void addKernel(StepKernels &kernels, const EventLabel &label, double timeS)
{
    if (label.category == KernelCategory::Matmul)
        kernels.productsS += timeS;
    else if (label.category == KernelCategory::Attention)
        kernels.attentionS += timeS;
    else if (label.kind == EventKind::Kernel && label.category != KernelCategory::Communication)
        kernels.othersS += timeS;
}

// The host runs ahead, so a step lasts from its first work on the GPU to the next step's first.
void closeWindows(std::vector<Step> &steps)
{
    std::vector<double> pausesS;
    for (size_t next = 1; next < steps.size(); ++next) {
        TimeSpan &span = steps[next].span;
        span.startNs = std::max(span.startNs, steps[next - 1].span.startNs);
        pausesS.push_back(TimeSpan{steps[next - 1].span.endNs, span.startNs}.seconds());
    }
    const double usualPauseS = pausesS.empty() ? 0 : medianOf(pausesS);
    for (size_t index = 0; index < steps.size(); ++index) {
        Step &step = steps[index];
        // A server with nothing to do is not slow.
        const bool isOpenEnded =
            index + 1 == steps.size()
            || (step.kind != StepKind::Plain
                && pausesS[index] > std::max(10 * usualPauseS, step.span.seconds()));
        if (!isOpenEnded)
            step.span.endNs = steps[index + 1].span.startNs;
        else if (step.mark == Step::Mark::None)
            step.mark = Step::Mark::OpenEnded;
    }
}

// How many of the first steps are slower than all the others.
size_t countWarmUp(const std::vector<double> &lengthsS, double slowFactor)
{
    constexpr size_t mostBeyondHalf = 5;
    const auto isSlow = [&](double lengthS, size_t firstSteady, double factor) {
        const std::vector steady(lengthsS.begin() + std::ptrdiff_t(firstSteady), lengthsS.end());
        return std::max(factor * medianOf(steady), std::ranges::max(steady)) < lengthS;
    };
    const size_t half = lengthsS.size() / 2;
    if (half == 0)
        return 0;
    // A short recording may be mostly warm-up.
    for (size_t count = std::min(mostBeyondHalf, lengthsS.size() - 2); count > half; --count) {
        if (isSlow(*std::min_element(lengthsS.begin(), lengthsS.begin() + std::ptrdiff_t(count)),
                   count, coldFactor))
            return count;
    }
    const std::vector later(lengthsS.begin() + std::ptrdiff_t(half), lengthsS.end());
    const double longestS = std::ranges::max(later);
    const double slowS = std::max(slowFactor * medianOf(later), longestS);
    size_t count = 0;
    for (size_t index = 0; index < half && lengthsS.front() > slowS; ++index) {
        // A compiler may let one step pass, and record a graph in the next.
        if (lengthsS[index] > (index == count ? slowS : coldFactor * longestS))
            count = index + 1;
    }
    return count;
}

// Among steps of one kind.
void markUnusual(std::vector<Step *> steps, bool mayWarmUp)
{
    if (std::ranges::none_of(steps, &Step::isCounted)) {
        for (Step *step : steps) {
            if (step->mark == Step::Mark::OpenEnded)
                step->mark = Step::Mark::None; // There is nothing better.
        }
    }
    // After a step that is known to warm up, it takes more to doubt the next.
    const double slowFactor =
        std::ranges::count(steps, Step::Mark::WarmUp, &Step::mark) > 0 ? coldFactor : unusualFactor;
    std::erase_if(steps, [](const Step *step) { return !step->isCounted(); });
    std::vector<double> lengthsS;
    lengthsS.reserve(steps.size());
    for (const Step *step : steps)
        lengthsS.push_back(step->span.seconds());
    const size_t warmUp = mayWarmUp ? countWarmUp(lengthsS, slowFactor) : 0;
    for (size_t index = 0; index < warmUp; ++index)
        steps[index]->mark = Step::Mark::WarmUp;
    if (steps.size() - warmUp < 3)
        return;
    const double medianS = medianOf({lengthsS.begin() + std::ptrdiff_t(warmUp), lengthsS.end()});
    for (size_t index = warmUp; index < steps.size(); ++index) {
        if (lengthsS[index] > unusualFactor * medianS || lengthsS[index] < medianS / unusualFactor)
            steps[index]->mark = Step::Mark::Outlier;
    }
}

} // namespace

std::vector<MarkContents> assignCalls(const Timeline &timeline, const StepMarks &marks,
                                      Calls &calls)
{
    std::vector<MarkContents> contents(marks.all.size());
    for (Call &call : calls.all) {
        const auto work = calls.workOf(call);
        const auto mark = marks.at(
            marks.areOnDevice && !work.empty() ? work.front()->startNs : call.startNs, call.lane);
        call.step = mark && (call.origin != Call::Early || marks.areOnDevice) ? qint32(*mark) : -1;
        if (call.step < 0)
            continue;
        MarkContents &own = contents[*mark];
        const auto addBusy = [&](TimeSpan span) {
            own.busy = own.busy.value_or(span).united(span);
        };
        ++own.calls;
        own.work += call.workCount;
        if (calls.work.empty())
            addBusy(call.event->span());
        for (const TimelineEvent *piece : work) {
            if (piece->durationNs > 0)
                addBusy(piece->span());
            addKernel(own.kernels, timeline.labelOf(*piece), piece->span().seconds());
        }
    }
    for (size_t lane = 0; lane < timeline.lanes.size() && !contents.empty(); ++lane) {
        if (timeline.lanes[lane].kind != Lane::Kind::Thread)
            continue;
        for (const TimelineEvent &event : timeline.lanes[lane].events) {
            const EventLabel &label = timeline.labelOf(event);
            if (!label.startsKernels && label.kind != EventKind::Synchronising)
                continue;
            if (const auto mark = marks.at(event.startNs, lane)) {
                contents[*mark].launches += label.startsKernels && event.link != EventId::None;
                contents[*mark].synchronisations += label.kind == EventKind::Synchronising;
            }
        }
    }
    for (const qint64 launchNs : timeline.lostLaunchesNs) {
        if (const auto mark = marks.at(launchNs, 0)) {
            ++contents[*mark].launches;
            ++contents[*mark].lostLaunches;
        }
    }
    findLateRank(timeline, calls, contents);
    return contents;
}

std::vector<Step> timeSteps(const StepMarks &marks, const std::vector<MarkContents> &contents,
                            const std::vector<size_t> &positions, bool isOnGpu)
{
    std::vector<Step> steps;
    for (const size_t position : positions) {
        const StepMark &mark = marks.all[position];
        const MarkContents &own = contents[position];
        const TimeSpan busy = own.busy.value_or(mark.span);
        Step &step = steps.emplace_back(Step{.name = mark.name,
                                             .kind = mark.kind,
                                             .span = isOnGpu ? busy : mark.span.united(busy),
                                             .onHost = {mark.span.startNs, mark.untilNs},
                                             .synchronisations = own.synchronisations,
                                             .mark = mark.mark,
                                             .load = mark.load,
                                             .kernels = own.kernels});
        if (marks.areBlockingCalls)
            step.span = mark.span;
        if (own.waitsForLateRank && positions.size() > 1 && step.mark == Step::Mark::None)
            step.mark = Step::Mark::WarmUp;
    }
    // The last step lacks its wait, so of two steps only the work can be compared.
    const auto busyS = [&](size_t step) {
        return contents[positions[step]].busy.value_or(TimeSpan()).seconds();
    };
    const bool beginsCold = steps.size() == 2 && steps[0].kind == StepKind::Plain
                            && steps[0].isCounted() && steps[1].isCounted() && !marks.areEvenCuts
                            && busyS(0) > coldFactor * busyS(1);
    if (beginsCold)
        steps[0].mark = Step::Mark::WarmUp;
    if (!marks.areBlockingCalls && (isOnGpu || marks.source != StepSource::Marked))
        closeWindows(steps);
    for (const StepKind kind : stepKinds) {
        std::vector<Step *> ofKind;
        for (Step &step : steps) {
            if (step.kind == kind)
                ofKind.push_back(&step);
        }
        // A server's iterations differ with their requests, so a slow first one proves nothing.
        markUnusual(ofKind, kind == StepKind::Plain && !marks.areEvenCuts);
    }
    return steps;
}

} // namespace Layerscope
