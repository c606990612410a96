#include "timelineview.h"

#include "eventinspection.h"
#include "jobreplay.h"
#include "jobs.h"
#include "notices.h"
#include "stacking.h"
#include "stepwording.h"
#include "textfilter.h"
#include "timelinesummary.h"
#include "timelinetable.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

struct TimelineOptions
{
    // Since the recording began. They count instead of the step.
    std::optional<double> startS;
    std::optional<double> endS;
    std::optional<qint64> step; // From 1.
    QString filter;
    QString ranks; // Such as "0, 4-7".
    bool marksCriticalPath = false;
    // Two runs to stack, while either is the current one.
    RunId oldRun = RunId::None;
    RunId newRun = RunId::None;
    enum class Colors { ByName, ByCategory } colors = Colors::ByName;
    bool showsTotals = false; // In the window.
    QString laneFilter;
    QStringList pinnedLanes;
    QStringList hiddenLanes;
    QStringList laneOrder;
    QStringList markers;
};

std::optional<TimeSpan> rangeOf(const RunView &run, TimeSpan whole, const TimelineOptions &options,
                                Answer &answer)
{
    const TimelineSummary &trace = *run.trace();
    const qint64 steps = std::ssize(trace.steps);
    answer.applied["step"] = {.value = options.step <= steps ? options.step.value_or(0) : 0,
                              .largest = steps};
    if (options.step > steps)
        answer.applied["step"].objection = Tr::tr("the trace has %Ln step(s)", nullptr, steps);
    if (!options.startS && !options.endS)
        return options.step > 0 && options.step <= steps
                   ? std::optional(trace.steps[*options.step - 1].span)
                   : std::nullopt;

    const auto at = [&](double offsetS) {
        return whole.startNs + qRound64(std::min(offsetS, whole.seconds()) * 1e9);
    };
    const TimeSpan range{at(options.startS.value_or(0)),
                         options.endS ? at(*options.endS) : whole.endNs};
    if (!range.isEmpty())
        return range;
    for (const char *key : {"start_ms", "end_ms"})
        answer.applied[key].objection =
            Tr::tr("that range has none of the recording’s %1").arg(formatTime(whole.seconds()));
    return std::nullopt;
}

// The steps and the GPU's work, if start-up or teardown would otherwise squeeze them out of sight.
std::optional<TimeSpan> busyPartOf(const TimelineSummary &trace)
{
    constexpr double leastVisibleShare = 0.1;
    std::optional<TimeSpan> busy;
    for (const Step &step : trace.steps)
        busy = busy.value_or(step.span).united(step.span);
    for (const TimelineSummary::Gpu &gpu : trace.gpus) {
        if (!gpu.span.isEmpty())
            busy = busy.value_or(gpu.span).united(gpu.span);
    }
    return busy && !busy->isEmpty() && busy->seconds() < leastVisibleShare * trace.span.seconds()
               ? busy
               : std::nullopt;
}

std::vector<bool> matchingLabels(const Timeline &timeline, const TextFilter &filter)
{
    std::vector<bool> matches;
    for (size_t index = 0; index < timeline.labels.size() && !filter.isEmpty(); ++index) {
        const EventLabel &label = timeline.labels[index];
        matches.push_back(filter.accepts({label.name, categoryOf(label)}));
    }
    return matches;
}

QString describeRange(const Timeline &timeline, qint64 originNs, TimeSpan range)
{
    const qint64 grainNs = range.lengthNs() / 1000;
    const QString from = formatOffset(range.startNs - originNs, grainNs);
    const QString to = formatOffset(range.endNs - originNs, grainNs);
    const QString extent =
        Tr::tr("In the %1 from %2 to %3").arg(formatTime(range.seconds()), from, to);
    const HostActivity host(timeline);
    const GpuActivity gpu(timeline, host);
    const TimeSpan known = gpu.span().isEmpty() ? TimeSpan() : range.within(gpu.knownSpan());
    if (known.isEmpty())
        return Tr::tr("The range from %1 to %2 is %3 long.")
            .arg(from, to, formatTime(range.seconds()));
    return known == range
               ? Tr::tr("%1, %2.").arg(extent, describeSplit(gpu.splitOf(range)))
               : Tr::tr("%1, the GPU was recorded for %2. In that time %3.")
                     .arg(extent, formatTime(known.seconds()), describeSplit(gpu.splitOf(known)));
}

QString markerPrefix(const RunView &run)
{
    return run.profile->fileName()
           + (run.profile->runs.size() > 1 ? ", " + run.run->variant : QString()) + '@';
}

QList<ChartTimeline::Marker> markersOf(const RunView &run, const QStringList &spellings)
{
    const QString prefix = markerPrefix(run);
    const TimeSpan whole = run.trace()->span;
    QList<ChartTimeline::Marker> markers;
    for (const QString &spelling : spellings) {
        const QString rest = spelling.mid(prefix.size());
        const qint64 timeNs = rest.section(u'=', 0, 0).toLongLong();
        if (spelling.startsWith(prefix) && timeNs >= whole.startNs && timeNs <= whole.endNs)
            markers += {timeNs, rest.section(u'=', 1), spelling};
    }
    std::ranges::sort(markers, {}, &ChartTimeline::Marker::timeNs);
    return markers;
}

// Returns what the caption must say of the stack.
QString stackRuns(ChartTimeline &scene, const Subject &subject, const TimelineOptions &options,
                  Answer &answer, const std::stop_token &stop)
{
    const RunId own = scene.run.id;
    const RunId otherId = own == options.newRun   ? options.oldRun
                          : own == options.oldRun ? options.newRun
                                                  : RunId::None;
    QString notice;
    QString objection;
    if (const RunView *other = findRun(subject.openRuns, otherId);
        other && other->trace() && otherId != own) {
        objection = stackOtherRun(scene, *other, options.step, notice, stop);
        answer.remedies += {Tr::tr("Unstack"), {{"old", {}}, {"new", {}}}};
    } else {
        const RunViews job = jobOf(subject.openRuns, own);
        objection = stackRanks(scene, job, options.ranks, stop);
        answer.applied["ranks"] = {.value = options.ranks,
                                   .runs = job.size() > 1 ? job : RunViews(),
                                   .objection = objection};
        if (job.size() < 2)
            return {};
        if (!scene.stacked.isEmpty())
            notice = Tr::tr("The headline and the steps are of rank %1; the table totals all that "
                            "are shown.")
                         .arg(rankOf(scene.run));
        else if (job.size() <= 16)
            answer.remedies +=
                {Tr::tr("Stack the Ranks"),
                 {{"ranks", QString("%1-%2").arg(rankOf(job.first())).arg(rankOf(job.last()))}}};
    }
    return objection.isEmpty() ? notice : Tr::tr("Not stacked: %1.").arg(objection);
}

// Fills in the scene and the caption of a run whose events are at hand, and gives their totals.
std::vector<EventTotal> describeEvents(ChartSpec &spec, const Subject &subject,
                                       const TimelineOptions &options, Answer &answer,
                                       const std::stop_token &stop)
{
    ChartTimeline &scene = spec.timeline;
    const RunView &run = scene.run;
    const auto own = scene.events;
    const QString stackNotice = stackRuns(scene, subject, options, answer, stop);
    const Timeline &timeline = *scene.events;
    const TextFilter filter(options.filter);
    const auto range = rangeOf(run, timeline.span, options, answer);
    const auto busyPart =
        range || scene.range || !filter.isEmpty() ? std::nullopt : busyPartOf(*run.trace());
    if (!scene.range || options.startS || options.endS)
        scene.range = range ? range : busyPart;
    const TimeSpan shown = scene.range.value_or(timeline.span);
    scene.matches = matchingLabels(timeline, filter);
    scene.lanes = shownLanes(timeline, {options.pinnedLanes, options.hiddenLanes, options.laneOrder,
                                        options.laneFilter});
    scene.markers = markersOf(run, options.markers);
    scene.colorsByName = options.colors == TimelineOptions::Colors::ByName;

    spec.caption = {Tr::tr("Timeline: %1").arg(run.label),
                    range ? describeRange(*own, timeline.span.startNs, *range) : describeStep(run),
                    range || !scene.stacked.isEmpty() ? QStringList() : stepNotices(run),
                    sourceFiles({run})};
    QStringList &notices = spec.caption.notices;
    if (!stackNotice.isEmpty())
        notices.prepend(stackNotice);
    if (options.marksCriticalPath)
        notices.prepend(markCriticalPath(scene, replayedWith(run, subject.openRuns), stop));
    if (!run.profile->isComplete() || run.run->caveat == Caveat::LostKernels)
        notices += sourceNotices({run});
    if (const qsizetype hidden = std::ssize(shownLanes(timeline)) - std::ssize(scene.lanes);
        hidden > 0) {
        notices += Tr::tr("The chart and the table leave out %Ln lane(s).", nullptr, hidden);
        answer.remedies += {Tr::tr("Show All Lanes"), {{"hidden_lanes", {}}, {"lane_filter", {}}}};
    }
    std::vector<EventTotal> totals =
        totalsWithin(timeline, shown, scene.matches, stop, laneMask(timeline, scene.lanes));
    spec.series = legendOf(totals, shown, scene.colorsByName);
    if (!filter.isEmpty()) {
        const qint64 count = std::transform_reduce(totals.begin(), totals.end(), qint64(),
                                                   std::plus(), std::mem_fn(&EventTotal::count));
        notices.prepend(Tr::tr("Matching “%1”: %Ln event(s).", nullptr, count).arg(filter.text()));
    }
    if (busyPart) {
        notices += Tr::tr("The steps and the GPU’s work lie in this %1 of the recording’s %2.")
                       .arg(formatTime(shown.seconds()), formatTime(timeline.span.seconds()));
        answer.remedies +=
            {Tr::tr("Show the Whole Recording"), {{"end_ms", 1000 * timeline.span.seconds()}}};
    }
    if (range)
        answer.remedies +=
            {Tr::tr("Clear the Range"), {{"start_ms", {}}, {"end_ms", {}}, {"step", {}}}};
    return totals;
}

Answer answerTimeline(const Subject &subject, const TimelineOptions &options,
                      const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunView run = subject.currentOrAll().value(0);
    Answer answer;
    ChartSpec spec{.caption = {.headline = Tr::tr(
                                   "A timeline needs a trace, such as one from torch.profiler.")}};
    std::vector<EventTotal> totals;
    const auto own = run.run ? run.timeline(stop) : nullptr;
    throwIfStopped(stop);
    if (own) {
        spec.timeline = {run, own};
        totals = describeEvents(spec, subject, options, answer, stop);
    } else if (run.run && run.trace()) {
        spec.caption.headline = Tr::tr("%1 has changed or is gone, so its events cannot be read.")
                                    .arg(run.profile->fileName());
    }
    answer.tables = {
        {"main", Tr::tr("Events"), totalsTable(spec.caption, spec.timeline, std::move(totals))}};
    answer.chart = [=] { return spec; };
    answer.isWorthReporting = !spec.isEmpty();
    return answer;
}

} // namespace

QString spellMarker(const RunView &run, const ChartTimeline::Marker &marker)
{
    const TimeSpan whole = run.trace()->span;
    return markerPrefix(run)
           + QString::number(std::clamp(marker.timeNs, whole.startNs, whole.endNs)) + '='
           + marker.note;
}

View timelineView()
{
    View view{
        .name = "timeline",
        .title = Tr::tr("Timeline"),
        .purpose = Tr::tr("Total a trace’s events, in all of it or in a range."),
        .takes = View::Takes::CurrentRun,
        .shortcutDigit = 9,
        .readsEvents = true,
        .showsEvents = true,
        .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, &RunView::trace); },
        .sections = eachRunAlone};
    const Option start{
        .key = "start_ms",
        .title = Tr::tr("Start"),
        .choices = {{"0", Tr::tr("The beginning")}},
        .flag = {"start", "TIME",
                 Tr::tr("Where the timeline’s range starts, such as 120ms into the recording.")}};
    const Option end{.key = "end_ms",
                     .title = Tr::tr("End"),
                     .flag = {"end", "TIME", Tr::tr("Where the timeline’s range ends.")}};
    const Option step{.key = "step",
                      .title = Tr::tr("&Step"),
                      .choices = {{"all", Tr::tr("All")}},
                      .flag = {"step",
                               "N",
                               Tr::tr("Take the Nth step as the timeline’s range."),
                               {{"start_ms", {}}, {"end_ms", {}}}}};
    const Option ranks{
        .key = "ranks",
        .title = Tr::tr("Ranks, as 0, 4-7"),
        .flag = {"ranks", "LIST",
                 Tr::tr("Stack these ranks of the job on the timeline, such as 0,4-7.")}};
    const Option critical{.key = "critical_path",
                          .title = Tr::tr("&Critical path"),
                          .flag = {"critical-path",
                                   {},
                                   Tr::tr("For timeline: dim all but the critical path."),
                                   {{"critical_path", true}}},
                          .isForChartOnly = true};
    const Option colors{
        .key = "color_by",
        .title = Tr::tr("Colours"),
        .choices = {{"name", Tr::tr("By name")}, {"category", Tr::tr("By category")}}};
    const Option lanes{
        .key = "lane_filter",
        .title = Tr::tr("Filter lanes"),
        .flag = {"lanes", "TEXT",
                 Tr::tr("For timeline: only the lanes whose names contain all of these words.")}};
    Option search = filterOption();
    search.title = Tr::tr("Search");
    view.define(answerTimeline,
                {{&TimelineOptions::step, step},
                 {&TimelineOptions::startS, start},
                 {&TimelineOptions::endS, end},
                 {&TimelineOptions::filter, search},
                 {&TimelineOptions::ranks, ranks},
                 {&TimelineOptions::marksCriticalPath, critical},
                 {&TimelineOptions::oldRun, {.key = "old"}},
                 {&TimelineOptions::newRun, {.key = "new"}},
                 {&TimelineOptions::colors, colors},
                 {&TimelineOptions::showsTotals, {.key = "totals", .title = Tr::tr("&Totals")}},
                 {&TimelineOptions::laneFilter, lanes},
                 {&TimelineOptions::pinnedLanes, {.key = "pinned_lanes"}},
                 {&TimelineOptions::hiddenLanes, {.key = "hidden_lanes"}},
                 {&TimelineOptions::laneOrder, {.key = "lane_order"}},
                 {&TimelineOptions::markers, {.key = "markers"}}});
    return view;
}

} // namespace Layerscope
