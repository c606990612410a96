#include "wholesteps.h"

#include "tr.h"

namespace Layerscope {
namespace {

using MarkPositions = std::vector<size_t>;

// Kernels are written after all operators, so a cut leaves steps that look whole but lack theirs.
void dropCutSteps(MarkPositions &whole, const std::vector<MarkContents> &contents, bool isOnGpu)
{
    const auto size = [&](size_t mark) {
        return isOnGpu ? contents[mark].work : contents[mark].calls;
    };
    const qint64 most = whole.empty() ? 0 : size(std::ranges::max(whole, {}, size));
    while (whole.size() > 1 && size(whole.back()) < std::max<qint64>(most, 1))
        whole.pop_back();
}

// A few launches go without a kernel in sound traces too, such as those of an empty grid.
bool lostKernels(const MarkContents &contents)
{
    constexpr double toleratedShare = 0.01;
    return double(contents.lostLaunches) > toleratedShare * double(contents.launches);
}

MarkContents launchesOf(const Timeline &timeline)
{
    const qint64 lost = std::ssize(timeline.lostLaunchesNs);
    MarkContents all{.launches = lost, .lostLaunches = lost};
    for (const Lane &lane : timeline.lanes) {
        all.launches += std::ranges::count_if(lane.events, [&](const TimelineEvent &event) {
            return event.link != EventId::None && timeline.labelOf(event).startsKernels;
        });
    }
    return all;
}

// The profiler drops kernels when its buffer is full, or when it stops before the GPU has caught
// up.
void dropStepsThatLostKernels(MarkPositions &whole, const std::vector<MarkContents> &contents,
                              const Timeline &timeline, bool isOnGpu, Run &run)
{
    const MarkContents all = launchesOf(timeline);
    const auto lacksKernels = [&](size_t mark) { return lostKernels(contents[mark]); };
    if (!isOnGpu) {
        run.caveat = Caveat::LostKernels;
        run.notes += Tr::tr("The GPU was not recorded: the trace has %Ln kernel launch(es) but no "
                            "kernel, so these are the host’s times.",
                            nullptr, all.lostLaunches);
    } else if (whole.empty() ? lostKernels(all) : std::ranges::all_of(whole, lacksKernels)) {
        run.caveat = Caveat::LostKernels;
        run.notes +=
            Tr::tr("Times are too low: the profiler lost the kernels of %1 of %2 launches.")
                .arg(formatCount(all.lostLaunches), formatCount(all.launches));
    } else if (const size_t count = std::erase_if(whole, lacksKernels); count > 0) {
        run.notes += Tr::tr("The means leave out %Ln step(s) in which the profiler lost kernels.",
                            nullptr, count);
    }
}

} // namespace

void markIncomplete(StepMarks &marks, const std::vector<MarkContents> &contents,
                    const Timeline &timeline, const Calls &calls, bool isCutOff, Run &run)
{
    const bool isOnGpu = !calls.work.empty();
    const auto size = [&](size_t mark) {
        return contents[mark].calls + contents[mark].lostLaunches;
    };
    MarkPositions whole;
    for (size_t mark = 0; mark < contents.size(); ++mark) {
        if (size(mark) > 0)
            whole.push_back(mark);
    }
    // The recording often stops just after the last step began.
    if (whole.size() > 1 && marks.all.front().kind == StepKind::Plain && !marks.areBlockingCalls
        && 2 * size(whole.back()) < size(whole[whole.size() - 2]))
        whole.pop_back();
    if (isCutOff) {
        dropCutSteps(whole, contents, isOnGpu);
        run.notes += Tr::tr("The trace is cut off, so times may be too low.");
        if (!isOnGpu)
            run.notes += Tr::tr("Any GPU kernels were cut off; these are the host’s times.");
    }
    if (const qint64 dropped = std::ssize(contents) - std::ssize(whole); dropped > 0)
        run.notes +=
            Tr::tr("The means leave out %Ln empty or unfinished step(s).", nullptr, dropped);
    if (!isCutOff && !timeline.lostLaunchesNs.empty())
        dropStepsThatLostKernels(whole, contents, timeline, isOnGpu, run);
    for (size_t mark = 0; mark < contents.size(); ++mark) {
        if (!std::ranges::binary_search(whole, mark))
            marks.all[mark].mark = Step::Mark::Incomplete;
    }
}

} // namespace Layerscope
