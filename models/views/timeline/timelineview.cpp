#include "timelineview.h"

#include "collectivematching.h"
#include "columnsmodel.h"
#include "criticalpath.h"
#include "eventinspection.h"
#include "jobreplay.h"
#include "jobs.h"
#include "notices.h"
#include "rangetotals.h"
#include "stackedtimeline.h"
#include "stepwording.h"
#include "textfilter.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"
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

// Puts the named ranks of the run's job under its own lanes. Returns what is wrong with the names.
QString stackRanks(ChartTimeline &scene, const RunViews &job, const QString &names,
                   const std::stop_token &stop)
{
    constexpr size_t mostRanks = 16;
    static const QRegularExpression separators("[, ;]+");
    static const QRegularExpression range(R"(^(\d+)(?:[-–](\d+))?$)");
    QSet<qsizetype> positions;
    for (const QString &name : names.split(separators, Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = range.match(name);
        bool isAnyOpen = false;
        for (qsizetype position = 0; position < job.size() && match.hasMatch(); ++position) {
            const int rank = rankOf(job[position]);
            if (rank >= match.captured(1).toInt()
                && rank <= match.captured(match.lastCapturedIndex()).toInt()) {
                positions.insert(position);
                isAnyOpen = true;
            }
        }
        if (!isAnyOpen)
            return Tr::tr("“%1” names no open rank of this run’s job").arg(name);
    }
    if (size_t(positions.size()) > mostRanks)
        return Tr::tr("at most %1 ranks can be stacked").arg(mostRanks);
    if (positions.isEmpty())
        return {};

    const std::vector<qint64> shiftsNs = matchCollectives(job, stop).shiftsNs;
    const qsizetype own = findRun(job, scene.run.id) - job.constData();
    std::vector<StackedRank> ranks = {{rankOf(scene.run), scene.events}};
    for (qsizetype position = 0; position < job.size(); ++position) {
        if (position == own || !positions.contains(position))
            continue;
        ranks.push_back({rankOf(job[position]), job[position].timeline(stop),
                         shiftsNs[position] - shiftsNs[own]});
        throwIfStopped(stop);
        if (!ranks.back().timeline)
            return Tr::tr("%1 has changed, and must be read again")
                .arg(job[position].profile->fileName());
    }
    for (const StackedRank &rank : ranks)
        scene.stacked += rank.timeline;
    scene.events = stackTimelines(ranks);
    return {};
}

// Returns the notice that goes with it.
QString markCriticalPath(ChartTimeline &scene, const RunViews &job, const std::stop_token &stop)
{
    const auto graph = scene.run.trace()->leadingStep() ? replayGraphOf(job, stop) : nullptr;
    if (!graph)
        return Tr::tr("A critical path needs a whole step.");
    const auto own = int(findRun(job, scene.run.id) - job.constData());
    auto spans = criticalSpansOf(Replay(*graph, own));
    for (const auto &timeline : scene.stacked.isEmpty() ? QList{scene.events} : scene.stacked) {
        const auto rank = std::ranges::find(graph->ranks, timeline, &ReplayGraph::Rank::timeline);
        if (rank == graph->ranks.end())
            break;
        for (std::vector<TimeSpan> &lane : spans[rank - graph->ranks.begin()]) {
            for (TimeSpan &span : lane)
                span = {span.startNs - graph->ranks[own].shiftNs,
                        span.endNs - graph->ranks[own].shiftNs};
            scene.criticalSpans.push_back(std::move(lane));
        }
    }
    return job.size() > 1 ? Tr::tr("All but the critical path of the counted steps is dimmed. It "
                                   "may run through ranks that are not shown.")
                          : Tr::tr("All but the critical path of the counted steps is dimmed.");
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
    const QString extent =
        Tr::tr("From %1 to %2 is %3")
            .arg(formatOffset(range.startNs - originNs, grainNs),
                 formatOffset(range.endNs - originNs, grainNs), formatTime(range.seconds()));
    const HostActivity host(timeline);
    const GpuActivity gpu(timeline, host);
    const TimeSpan known = gpu.span().isEmpty() ? TimeSpan() : range.within(gpu.knownSpan());
    if (known.isEmpty())
        return extent + '.';
    return known == range
               ? Tr::tr("%1; %2.").arg(extent, describeSplit(gpu.splitOf(range)))
               : Tr::tr("%1, and the GPU was recorded for %2 of that; %3.")
                     .arg(extent, formatTime(known.seconds()), describeSplit(gpu.splitOf(known)));
}

std::shared_ptr<ColumnsModel> totalsTable(const Caption &caption, const ChartTimeline &scene,
                                          std::vector<EventTotal> totals)
{
    const SharedRows rows(std::move(totals));
    const TimeSpan range = scene.range.value_or(scene.events ? scene.events->span : TimeSpan());
    const auto offset = [&](qint64 timeNs) {
        return scene.events ? std::optional(double(timeNs - scene.events->span.startNs) / 1e9)
                            : std::nullopt;
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "events",
        {{"name", Tr::tr("Event"), Unit::None, Tr::tr("All those of this name in the range"),
          rows.cells([](const EventTotal &total) {
              return Cell(total.label->name).shownAs(displayName(*total.label));
          })},
         {"side", Tr::tr("On"), Unit::None, Tr::tr("The host or the GPU"),
          rows.cells([](const EventTotal &total) {
              return total.label->kind <= EventKind::Idle
                         ? Cell(QString("gpu")).shownAs("GPU")
                         : Cell(QString("host")).shownAs(Tr::tr("host"));
          })},
         {"category", Tr::tr("Category"), Unit::None, Tr::tr("What its colour stands for"),
          rows.cells([](const EventTotal &total) { return categoryOf(*total.label); })},
         {"count", Tr::tr("Count"), Unit::Count, Tr::tr("Events that reach into the range"),
          rows.cells(&EventTotal::count)},
         {"time_s", Tr::tr("Time"), Unit::Seconds,
          Tr::tr("Within the range. An event on the host includes those inside it"),
          rows.cells(&EventTotal::timeS)},
         {"own_time_s", Tr::tr("Own time"), Unit::Seconds,
          Tr::tr("Less that of the events inside it, in its lane"), rows.cells(&EventTotal::ownS)},
         {"share", Tr::tr("Share"), Unit::Share,
          Tr::tr("Own time, of the range. Lanes run side by side, so these do not add up"),
          rows.cells([=](const EventTotal &total) {
              return range.isEmpty() ? Cell() : Cell(total.ownS / range.seconds());
          }),
          Visibility::Shown, true},
         {"longest_s", Tr::tr("Longest"), Unit::Seconds, Tr::tr("Selecting the row goes there"),
          rows.cells([](const EventTotal &total) { return total.longest.seconds(); })}},
        rows.size(),
        "own_time_s",
        // This keeps the timeline alive too, which the rows point into.
        [rows, scene](int row) {
            return LayerSet{scene.run.id, rows(row).layers, rows(row).longest};
        },
        [record = Record{{"start_s", offset(range.startNs)}, {"end_s", offset(range.endNs)}}] {
            return record;
        }});
}

// The colours that take up enough of the range to be seen.
QList<ChartSeries> legendOf(const std::vector<EventTotal> &totals, TimeSpan range)
{
    QMap<std::pair<EventKind, int>, std::pair<double, ChartSeries>> entries;
    for (const EventTotal &total : totals) {
        const EventLabel &label = *total.label;
        const bool isIdle = label.kind == EventKind::Idle;
        const int idleClass = label.cause == IdleCause::Unrecorded   ? 2
                              : label.cause < IdleCause::AfterLaunch ? 0
                                                                     : 1;
        const QStringList idleNames = {Tr::tr("waiting for the host"), Tr::tr("other idle"),
                                       Tr::tr("unknown")};
        auto &[timeS, series] =
            entries[label.isGpuWork() ? std::pair(EventKind::Kernel, int(label.category))
                                      : std::pair(label.kind, isIdle ? idleClass : 0)];
        timeS += total.timeS;
        series = {isIdle ? idleNames[idleClass] : categoryOf(label), ChartSeries::Bars,
                  eventColor(label)};
    }
    QList<ChartSeries> legend;
    for (const auto &[timeS, series] : std::as_const(entries)) {
        if (timeS >= 0.002 * range.seconds())
            legend += series;
    }
    return legend;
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
    if (run.run && run.trace() && !own)
        spec.caption.headline = Tr::tr("%1 has changed or is gone, so its events cannot be read.")
                                    .arg(run.profile->fileName());
    if (own) {
        const TextFilter filter(options.filter);
        spec.timeline = {run, own};
        const RunViews job = jobOf(subject.openRuns, run.id);
        const QString objection = stackRanks(spec.timeline, job, options.ranks, stop);
        answer.applied["ranks"] = {.value = options.ranks,
                                   .runs = job.size() > 1 ? job : RunViews(),
                                   .objection = objection};
        const Timeline *timeline = spec.timeline.events.get();
        const auto range = rangeOf(run, timeline->span, options, answer);
        const auto busyPart = range || !filter.isEmpty() ? std::nullopt : busyPartOf(*run.trace());
        spec.timeline.range = range ? range : busyPart;
        const TimeSpan shown = spec.timeline.range.value_or(timeline->span);
        spec.timeline.matches = matchingLabels(*timeline, filter);
        spec.caption = {Tr::tr("Timeline: %1").arg(run.label),
                        range ? describeRange(*own, timeline->span.startNs, *range)
                              : describeStep(run),
                        range ? QStringList() : stepNotices(run), sourceFiles({run})};
        if (!objection.isEmpty() && job.size() > 1)
            spec.caption.notices.prepend(Tr::tr("Not stacked: %1.").arg(objection));
        else if (timeline != own.get())
            spec.caption.notices.prepend(Tr::tr("The headline and the steps are of rank %1; the "
                                                "table totals all that are shown.")
                                             .arg(rankOf(run)));
        if (options.marksCriticalPath)
            spec.caption.notices.prepend(
                markCriticalPath(spec.timeline, replayedWith(run, subject.openRuns), stop));
        if (!run.profile->isComplete() || run.run->caveat == Caveat::LostKernels)
            spec.caption.notices += sourceNotices({run});
        totals = totalsWithin(*timeline, shown, spec.timeline.matches, stop);
        spec.series = legendOf(totals, shown);
        if (!filter.isEmpty()) {
            const qint64 count =
                std::transform_reduce(totals.begin(), totals.end(), qint64(), std::plus(),
                                      std::mem_fn(&EventTotal::count));
            spec.caption.notices.prepend(
                Tr::tr("Matching “%1”: %Ln event(s).", nullptr, count).arg(filter.text()));
        }
        if (busyPart) {
            spec.caption.notices +=
                Tr::tr("The steps and the GPU’s work lie in this %1 of the recording’s %2.")
                    .arg(formatTime(shown.seconds()), formatTime(timeline->span.seconds()));
            answer.remedies +=
                {Tr::tr("Show the Whole Recording"), {{"end_ms", 1000 * timeline->span.seconds()}}};
        }
        if (range)
            answer.remedies +=
                {Tr::tr("Clear the Range"), {{"start_ms", {}}, {"end_ms", {}}, {"step", {}}}};
    }
    answer.tables = {
        {"main", Tr::tr("Events"), totalsTable(spec.caption, spec.timeline, std::move(totals))}};
    answer.chart = [=] { return spec; };
    answer.isWorthReporting = !spec.isEmpty();
    return answer;
}

} // namespace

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
        .title = Tr::tr("With ranks, such as 0, 4-7"),
        .flag = {"ranks", "LIST",
                 Tr::tr("Stack these ranks of the job on the timeline, such as 0,4-7.")}};
    const Option critical{.key = "critical_path",
                          .title = Tr::tr("&Critical path"),
                          .flag = {"critical-path",
                                   {},
                                   Tr::tr("For timeline: dim all but the critical path."),
                                   {{"critical_path", true}}},
                          .isForChartOnly = true};
    Option search = filterOption();
    search.title = Tr::tr("Search");
    view.define(answerTimeline, {{&TimelineOptions::step, step},
                                 {&TimelineOptions::startS, start},
                                 {&TimelineOptions::endS, end},
                                 {&TimelineOptions::filter, search},
                                 {&TimelineOptions::ranks, ranks},
                                 {&TimelineOptions::marksCriticalPath, critical}});
    return view;
}

} // namespace Layerscope
