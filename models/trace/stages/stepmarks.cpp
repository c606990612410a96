#include "stepmarks.h"

#include "servingmarks.h"
#include "tr.h"

#include <QMap>

namespace Layerscope {
namespace {

bool isBlockingCall(const EventLabel &label)
{
    return label.step == StepMarking::BlockingCall || label.step == StepMarking::WarmUpCall;
}

// Of several loops, or loops within each other, it takes the one that covers most time. Labels of
// one loop have the same group, which is empty for those that mark no step.
StepMarks marksOfLongestLoop(const Timeline &timeline,
                             const std::function<QString(const EventLabel &)> &groupOf)
{
    QStringList groups;
    std::ranges::transform(timeline.labels, std::back_inserter(groups), groupOf);
    if (groups.count(QString()) == groups.size())
        return {};
    struct Loop
    {
        StepMarks marks;
        qint64 lengthNs = 0;
    };
    QMap<std::pair<QString, size_t>, Loop> loops;
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        if (timeline.lanes[index].kind != Lane::Kind::Thread)
            continue;
        for (const TimelineEvent &event : timeline.lanes[index].events) {
            if (groups[event.label].isEmpty())
                continue;
            const EventLabel &label = timeline.labelOf(event);
            // Any thread may call a runtime.
            Loop &loop = loops[{groups[event.label], isBlockingCall(label) ? 0 : index}];
            std::vector<StepMark> &marks = loop.marks.all;
            // A mark inside another is the same step.
            if (!marks.empty() && marks.back().lane == index
                && event.endNs() <= marks.back().span.endNs
                && event.startNs < marks.back().span.endNs)
                continue;
            marks.push_back(
                {label.name, event.span(), event.endNs(), index, StepKind::Plain,
                 label.step == StepMarking::WarmUpCall ? Step::Mark::WarmUp : Step::Mark::None});
            loop.marks.areBlockingCalls = isBlockingCall(label);
            loop.marks.rangeName =
                label.step == StepMarking::None ? groups[event.label] : QString();
            loop.lengthNs += event.durationNs;
        }
    }
    if (loops.isEmpty())
        return {};
    StepMarks marks = std::move(std::ranges::max_element(loops, {}, &Loop::lengthNs)->marks);
    std::ranges::stable_sort(marks.all, {}, [](const StepMark &mark) { return mark.span.startNs; });
    for (size_t index = 0; marks.areBlockingCalls && index < marks.all.size(); ++index)
        marks.all[index].name = Tr::tr("call %1").arg(index + 1);
    return marks;
}

// A speculative iteration is its drafts, their verification, and the draft model's catching up.
void describeIterations(StepMarks &marks)
{
    using enum ServingMark::Part;
    std::vector<ServingMark> all;
    all.reserve(marks.all.size());
    for (const StepMark &mark : marks.all)
        all.push_back(servingMarkOf(mark.name).value_or(ServingMark()));
    const bool verifies = std::ranges::count(all, Verify, &ServingMark::part) > 0;
    std::vector<StepMark> iterations;
    bool awaitsVerification = false;
    for (size_t index = 0; index < all.size(); ++index) {
        const ServingMark &own = all[index];
        const bool isLate = own.part == AfterVerify;
        // Older versions name a draft model's pass as they do any other.
        const bool isDraft =
            own.part == Draft || (verifies && own.part == Whole && own.kind == StepKind::Decode);
        const bool continues =
            isLate ? !iterations.empty() : awaitsVerification && (isDraft || own.part == Verify);
        awaitsVerification = isDraft && verifies;
        StepMark &iteration =
            continues ? iterations.back() : iterations.emplace_back(marks.all[index]);
        iteration.untilNs = iteration.span.endNs = marks.all[index].span.endNs;
        if (continues && own.part != Verify)
            continue;
        iteration.name = marks.all[index].name;
        iteration.kind = own.kind;
        iteration.load = own.load;
        iteration.mark = own.part == Idle || isLate || awaitsVerification ? Step::Mark::Irregular
                                                                          : Step::Mark::None;
        marks.engine = own.engine;
    }
    marks.all = std::move(iterations);
}

std::span<const Call> callsIn(const Calls &calls, TimeSpan span)
{
    const auto first = std::ranges::lower_bound(calls.all, span.startNs, {}, &Call::startNs);
    return {first,
            std::ranges::lower_bound(first, calls.all.end(), span.endNs, {}, &Call::startNs)};
}

} // namespace

std::optional<size_t> StepMarks::at(qint64 timeNs, size_t lane) const
{
    constexpr size_t mostOverlapping = 256;
    const auto startOf = [](const StepMark &mark) { return mark.span.startNs; };
    size_t &next = lastNext;
    if (next == 0 || next >= all.size() || timeNs < startOf(all[next - 1])
        || timeNs >= startOf(all[next]))
        next = std::ranges::upper_bound(all, timeNs, {}, startOf) - all.begin();
    std::optional<size_t> found;
    for (size_t back = 1; back <= std::min(next, areBlockingCalls ? mostOverlapping : 1); ++back) {
        const StepMark &mark = all[next - back];
        if (timeNs > mark.untilNs)
            continue;
        if (mark.lane == lane)
            return next - back;
        found = found.value_or(next - back);
    }
    return found;
}

StepMarks statedMarks(const Timeline &timeline)
{
    return marksOfLongestLoop(timeline, [](const EventLabel &label) {
        return label.step == StepMarking::Step ? QStringLiteral("step")
               : isBlockingCall(label)         ? QStringLiteral("call")
                                               : QString();
    });
}

StepMarks iterationMarks(const Timeline &timeline, const Calls &calls)
{
    StepMarks marks = marksOfLongestLoop(timeline, [](const EventLabel &label) {
        return label.step == StepMarking::Iteration ? QStringLiteral("iteration") : QString();
    });
    describeIterations(marks);
    extendToNextMarks(marks, calls);
    return marks;
}

StepMarks namedMarks(const Timeline &timeline, const Calls &calls, const QString &name)
{
    const QString wanted = withoutNumbers(name);
    StepMarks marks = marksOfLongestLoop(timeline, [&](const EventLabel &label) {
        const bool isRange = label.nesting == Nesting::Range || label.nesting == Nesting::Timer;
        if (name.isEmpty() ? !isRange : label.isGpuWork())
            return QString();
        const QString plain = withoutNumbers(label.name);
        if (name.isEmpty())
            return namesAStep(plain) ? plain : QString();
        return plain == wanted ? name : QString();
    });
    if (!name.isEmpty())
        return marks;
    // A lone range named "step" is often only the optimizer's.
    if (marks.all.size() == 1 && 2 * callsIn(calls, marks.all[0].span).size() < calls.all.size())
        return {};
    extendToNextMarks(marks, calls);
    return marks;
}

void extendToNextMarks(StepMarks &marks, const Calls &calls)
{
    if (marks.all.empty() || marks.areBlockingCalls)
        return;
    StepMark &last = marks.all.back();
    std::vector<double> laterCalls;
    for (size_t next = 1; next < marks.all.size(); ++next) {
        StepMark &mark = marks.all[next - 1];
        mark.untilNs = marks.all[next].span.startNs - 1;
        laterCalls.push_back(double(std::ranges::count(
            callsIn(calls, {mark.span.endNs + 1, mark.untilNs + 1}), last.lane, &Call::lane)));
    }
    // The last gets as many of its thread's calls as the others do.
    auto remaining = laterCalls.empty() ? 0 : qint64(medianOf(laterCalls));
    for (const Call &call :
         callsIn(calls, {last.span.endNs + 1, std::numeric_limits<qint64>::max()})) {
        if (call.lane == last.lane && remaining-- == 0)
            break;
        last.untilNs = call.startNs;
    }
}

} // namespace Layerscope
