#include "stepchoice.h"

#include "foundsteps.h"
#include "generateloop.h"
#include "tr.h"
#include "wholesteps.h"

namespace Layerscope {
namespace {

StepMarks deviceMarks(const TraceDraft &draft)
{
    StepMarks marks{.areOnDevice = true};
    const auto thread = std::ranges::find(draft.timeline.lanes, Lane::Kind::Thread, &Lane::kind);
    const size_t lane =
        thread == draft.timeline.lanes.end() ? 0 : thread - draft.timeline.lanes.begin();
    for (const auto &[name, span] : draft.deviceSteps)
        marks.all.push_back({name, span, span.endNs, lane});
    std::ranges::stable_sort(marks.all, {}, [](const StepMark &mark) { return mark.span.startNs; });
    return marks;
}

// The user's word goes first, then the profiler's, then a range's name, and last what repeats.
StepMarks chooseMarks(const TraceDraft &draft, const Calls &calls, const StepSettings &settings,
                      int &iterations, QStringList &notes)
{
    const Timeline &timeline = draft.timeline;
    const QString range = settings.range();
    if (range == u"none") {
        iterations = settings.iterations();
        notes += iterations > 0
                     ? wholeRecordingNote(iterations)
                     : Tr::tr("The whole recording counts as one iteration, as you set.");
        return {};
    }
    if (!range.isEmpty()) {
        if (StepMarks named = namedMarks(timeline, calls, range); !named.all.empty())
            return named;
        notes +=
            Tr::tr("No range is named “%1”, so the setting “step-range” has no effect.").arg(range);
    }
    if (!draft.deviceSteps.empty())
        return deviceMarks(draft);
    StepMarks marks = iterationMarks(timeline, calls);
    if (StepMarks stated = statedMarks(timeline); !stated.all.empty()) {
        extendToNextMarks(stated, calls);
        return marks.all.size() > 1 ? marks : stated;
    }
    iterations = settings.iterations();
    if (iterations > 0) {
        marks = cutMarks(timeline, calls, iterations);
        notes += marks.all.empty() ? wholeRecordingNote(iterations)
                                   : Tr::tr("The trace is cut into the %Ln step(s) that you set.",
                                            nullptr, iterations);
        return marks;
    }
    if (marks.all.empty())
        marks = namedMarks(timeline, calls, {});
    if (marks.all.empty())
        marks = foundMarks(timeline, calls);
    if (marks.all.empty())
        notes +=
            Tr::tr("The trace marks no steps, and none could be inferred. So all of it counts as "
                   "one iteration, with any warm-up; the setting “iterations” cuts it into steps.");
    else if (marks.source == StepSource::Found)
        notes += Tr::tr("The trace marks no steps, so %1 were inferred from what repeats in it; "
                        "the settings “iterations” and “step-range” change that.")
                     .arg(formatCount(std::ssize(marks.all)));
    return marks;
}

// The commonest, unless the user has named another.
StepKind chooseKind(const std::vector<Step> &steps, const StepSettings &settings,
                    QStringList &notes)
{
    QMap<StepKind, int> counts;
    for (const Step &step : steps)
        counts[step.kind] += step.countsInLayers() ? 1 : 0;
    if (counts.size() < 2)
        return counts.isEmpty() ? StepKind::Plain : counts.firstKey();
    QStringList keys;
    for (const StepKind kind : counts.keys())
        keys += stepKindKey(kind);
    const QString named = settings.kind(keys);
    const StepKind kind = named.isEmpty() ? counts.key(std::ranges::max(counts.values()))
                                          : counts.keys()[keys.indexOf(named)];
    notes += Tr::tr("Layers and step time are of the %1 steps, %2 of %3; the setting “step-kind” "
                    "changes that.")
                 .arg(stepKindKey(kind), formatCount(counts[kind]), formatCount(std::ssize(steps)));
    return kind;
}

void noteWhatIsLeftOut(const std::vector<Step> &steps, const Calls &calls, QStringList &notes)
{
    qint64 early = 0;
    qint64 earlyNs = 0;
    qint64 otherNs = 0;
    for (const Call &call : calls.all) {
        if (call.step >= 0)
            continue;
        early += call.origin == Call::Early ? 1 : 0;
        (call.origin == Call::Early ? earlyNs : otherNs) += calls.timeNsOf(call);
    }
    if (early > 0)
        notes +=
            Tr::tr("The layers leave out %1 (%2) launched before the recording began.")
                .arg(Tr::tr("%Ln GPU operation(s)", nullptr, early), formatTime(earlyNs / 1e9));
    if (otherNs > 0)
        notes += Tr::tr("The layers leave out %1 of work outside the steps.")
                     .arg(formatTime(otherNs / 1e9));
    if (const qint64 count = std::ranges::count(steps, Step::Mark::WarmUp, &Step::mark); count > 0)
        notes += Tr::tr("Left out as warm-up: %Ln step(s).", nullptr, count);
    if (const qint64 count = std::ranges::count(steps, Step::Mark::Irregular, &Step::mark);
        count > 0)
        notes += Tr::tr("The means leave out %Ln step(s) with other work than the rest.", nullptr,
                        count);
}

// A lone step has no successor to show what it waits for, so its range on the host has to.
void widenLoneStep(Step &step, const StepMark &mark, const Calls &calls)
{
    const auto isEarlier = [&](const TimelineEvent *work) {
        return work->durationNs > 0 && work->startNs < step.span.startNs;
    };
    if (step.kind == StepKind::Plain && std::ranges::none_of(calls.work, isEarlier))
        step.span = step.span.united(mark.span);
}

} // namespace

StepChoice chooseSteps(TraceDraft &draft, Calls &calls, const StepSettings &settings, Run &run)
{
    Timeline &timeline = draft.timeline;
    int iterations = 0;
    StepMarks marks = chooseMarks(draft, calls, settings, iterations, run.notes);
    if (!marks.rangeName.isEmpty())
        run.notes +=
            Tr::tr("Each range “%1” counts as a step; the setting “step-range” changes that.")
                .arg(marks.rangeName);
    const std::vector<MarkContents> contents = assignCalls(timeline, marks, calls);
    markIncomplete(marks, contents, timeline, calls, draft.facts.isCutOff, run);

    const bool isOnGpu = std::ranges::any_of(
        calls.work, [](const TimelineEvent *work) { return work->durationNs > 0; });
    std::vector<size_t> positions; // Of the marks that are steps.
    for (size_t mark = 0; mark < contents.size(); ++mark) {
        if (contents[mark].busy || !isOnGpu)
            positions.push_back(mark);
    }
    StepChoice choice{.steps = timeSteps(marks, contents, positions, isOnGpu),
                      .source = marks.source,
                      .recordedSteps = std::ssize(marks.all),
                      .iterations = std::max(iterations, 1),
                      .rangeName = marks.rangeName,
                      .engine = marks.engine,
                      .marks = positions,
                      .areEvenCuts = marks.areEvenCuts};
    if (marks.engine.isEmpty())
        findGeneratePhases(timeline, calls, positions, choice.steps);
    choice.kind = chooseKind(choice.steps, settings, run.notes);
    if (positions.size() == 1)
        widenLoneStep(choice.steps.front(), marks.all[positions.front()], calls);

    int counted = 0;
    double markedS = 0;
    for (size_t index = 0; index < positions.size(); ++index) {
        const Step &step = choice.steps[index];
        const StepMark &mark = marks.all[positions[index]];
        timeline.stepsSpan = timeline.stepsSpan.value_or(step.span).united(step.span);
        if (timeline.lanes[mark.lane].kind == Lane::Kind::Thread)
            timeline.stepsLane = mark.lane;
        counted += step.countsInLayers() ? 1 : 0;
        markedS += step.countsInLayers() ? mark.span.seconds() : 0;
    }
    // The GPU works on after a step's range ends, so only on the host is that the file's own total.
    if (counted > 0 && !isOnGpu && marks.source == StepSource::Marked && marks.engine.isEmpty()
        && draft.facts.marksStateTotal)
        run.statedTimeS = markedS / counted;
    return choice;
}

StepChoice countSteps(StepChoice choice, StepKind kind, Calls &calls, QStringList &notes)
{
    const bool isLeading = std::exchange(choice.kind, kind) == kind;
    // The last of a loop without marks may run into whatever follows the loop.
    const bool isSure = choice.source == StepSource::Marked || choice.areEvenCuts;
    const auto takeThose = [&](const auto &counts) {
        for (size_t index = 0; index < choice.steps.size(); ++index) {
            if (choice.steps[index].kind == kind && counts(choice.steps[index]))
                choice.counted.push_back(index);
        }
    };
    takeThose([=](const Step &step) { return isSure ? step.countsInLayers() : step.isCounted(); });
    if (choice.counted.empty() && !isLeading) {
        takeThose([](const Step &) { return true; });
        notes += Tr::tr("No %1 step is whole and past the warm-up, so all of them count.")
                     .arg(stepKindKey(kind));
    }
    // A serving engine's lone iteration is all that was recorded, the work around its range
    // included.
    if (choice.counted.empty() || (choice.recordedSteps == 1 && kind != StepKind::Plain)) {
        for (Call &call : calls.all)
            call.step = 0;
        return choice;
    }
    if (isLeading)
        noteWhatIsLeftOut(choice.steps, calls, notes);
    std::vector<qint32> stepOfMark(choice.recordedSteps, -1);
    for (size_t number = 0; number < choice.counted.size(); ++number)
        stepOfMark[choice.marks[choice.counted[number]]] = qint32(number);
    for (Call &call : calls.all)
        call.step = call.step < 0 ? -1 : stepOfMark[call.step];
    choice.iterations = int(choice.counted.size());
    choice.samples = choice.areEvenCuts ? 1 : choice.iterations;
    return choice;
}

QString wholeRecordingNote(int iterations)
{
    return iterations > 0 ? Tr::tr("Times are those of the whole recording, divided by the %1 "
                                   "iterations that you set.")
                                .arg(iterations)
                          : Tr::tr("The file marks no steps, so all of it counts as one iteration, "
                                   "with any warm-up; the setting “iterations” changes that.");
}

} // namespace Layerscope
