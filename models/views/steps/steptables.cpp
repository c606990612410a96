#include "steptables.h"

#include "calltree.h"
#include "hostplace.h"
#include "notices.h"
#include "splitbars.h"
#include "stepwording.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

// A row, with the run that keeps it alive.
template<typename Item>
struct OfRun
{
    RunView run;
    const Item *item;
};

template<typename Item>
SharedRows<OfRun<Item>> rowsFrom(const RunViews &runs,
                                 const std::vector<Item> TimelineSummary::*items)
{
    std::vector<OfRun<Item>> rows;
    for (const RunView &run : runs) {
        for (size_t index = 0; run.trace() && index < (run.trace()->*items).size(); ++index)
            rows.push_back({run, &(run.trace()->*items)[index]});
    }
    return SharedRows(std::move(rows));
}

template<typename Row>
Column runColumn(const SharedRows<Row> &rows)
{
    return {"run",
            Tr::tr("Run"),
            Unit::None,
            {},
            rows.cells([](const Row &row) { return row.run.label; }),
            Visibility::FilesOnly};
}

Cell markCell(Step::Mark mark)
{
    const QStringList keys = {{}, "outlier", "warm-up", "open-ended", "incomplete", "irregular"};
    const QStringList texts = {{},
                               Tr::tr("outlier"),
                               Tr::tr("warm-up"),
                               Tr::tr("open-ended"),
                               Tr::tr("incomplete"),
                               Tr::tr("irregular")};
    return Cell(keys[qsizetype(mark)]).shownAs(texts[qsizetype(mark)]);
}

Cell causeCell(IdleCause cause)
{
    return Cell(idleCauseKey(cause)).shownAs(idleCauseText(cause));
}

Caption stepsCaption(const RunViews &runs)
{
    if (runs.size() != 1)
        return {.headline = runs.isEmpty() ? Tr::tr("Open a trace to see its steps.")
                                           : Tr::tr("%Ln run(s).", nullptr, runs.size()),
                .notices = sourceNotices(runs),
                .sources = sourceFiles(runs)};
    const RunView &run = runs.first();
    return {Tr::tr("Steps: %1").arg(run.label), describeStep(run),
            stepNotices(run) + sourceNotices(runs), sourceFiles(runs)};
}

} // namespace

std::shared_ptr<ColumnsModel> stepsTable(const RunViews &runs,
                                         const std::function<Record()> &furtherContent)
{
    using Row = OfRun<Step>;
    const auto rows = rowsFrom(runs, &TimelineSummary::steps);
    const auto number = [](const Row &row) {
        return qint64(row.item - row.run.trace()->steps.data()) + 1;
    };
    const auto isInferred = [](const Row &row) {
        return row.run.trace()->stepSource == StepSource::Found;
    };
    QList<Column> columns = {
        {"name", Tr::tr("Step"), Unit::None, Tr::tr("As the file names it"),
         rows.cells([=](const Row &row) {
             // An engine gives many the same long name.
             const Step &step = *row.item;
             return Cell(step.name).shownAs(
                 step.kind == StepKind::Plain
                     ? step.name
                     : QString("%1 %2").arg(stepKindKey(step.kind)).arg(number(row)));
         })},
        {"number", Tr::tr("Number"), Unit::Count, Tr::tr("Its place in the recording, from 1"),
         rows.cells(number), Visibility::Optional},
        {"kind", Tr::tr("Kind"), Unit::None, Tr::tr("Prefill, decode or mixed, in a serving trace"),
         rows.cells([](const Row &row) { return stepKindKey(row.item->kind); }),
         Visibility::Optional},
        {"start_s", Tr::tr("Start"), Unit::Seconds, Tr::tr("Since the recording began"),
         rows.cells([](const Row &row) {
             return TimeSpan{row.run.trace()->span.startNs, row.item->span.startNs}.seconds();
         }),
         Visibility::Optional},
        {"time_s", Tr::tr("Time"), Unit::Seconds,
         Tr::tr("From its first work on the GPU to the next step’s; without a GPU, its range on "
                "the host"),
         rows.cells([=](const Row &row) {
             return Cell(row.item->span.seconds()).marked(Emphasis::Inferred, isInferred(row));
         }),
         Visibility::Shown, true}};
    columns += splitColumns([=](int row) { return rows(row).item->split; }, int(rows.size()));
    columns +=
        {{"main_idle_cause", Tr::tr("Idle mostly"), Unit::None,
          Tr::tr("The largest cause of its idle time"), rows.cells([](const Row &row) {
              const auto &split = row.item->split;
              return split && split->idleS() > 0 ? causeCell(split->mainCause()) : Cell();
          })},
         {"synchronisations", Tr::tr("Syncs"), Unit::Count,
          Tr::tr("Calls in which the host waits for the GPU"), rows.cells([](const Row &row) {
              return row.run.trace()->hasLaunches ? Cell(row.item->synchronisations) : Cell();
          }),
          Visibility::Optional},
         {"mark", Tr::tr("Mark"), Unit::None,
          Tr::tr("Warm-up, incomplete, irregular and open-ended steps are in no mean. An "
                 "open-ended one lacks "
                 "the wait for the next"),
          rows.cells([](const Row &row) { return markCell(row.item->mark); })},
         {"counted",
          {},
          Unit::None,
          {},
          rows.cells([](const Row &row) { return row.item->isCounted(); }),
          Visibility::FilesOnly},
         runColumn(rows),
         {.key = "inferred",
          .cell = rows.cells(isInferred),
          .visibility = Visibility::FilesOnly,
          .followsCaption = true}};
    const auto stepTimeS = runs.size() == 1 ? runs.first().run->stepTimeS : std::nullopt;
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = stepsCaption(runs),
        .key = "steps",
        .columns = columns,
        .rows = rows.size(),
        .layersOf = [=](int row) { return LayerSet{rows(row).run.id, {}, rows(row).item->span}; },
        .furtherContent = [=] { return furtherContent() << Field("step_time_s", stepTimeS); }});
}

std::shared_ptr<ColumnsModel> idleCausesTable(const RunViews &runs, const std::stop_token &stop)
{
    struct Row
    {
        RunView run;
        IdleCause cause;
        double timeS;
        double share;
        Stall stall;
        QString function;
    };
    std::vector<Row> found;
    bool isPerStep = false;
    for (const RunView &run : runs) {
        if (!run.trace() || !run.trace()->wholeSplit)
            continue;
        const MeanStep *step = run.trace()->leadingStep();
        isPerStep = step && step->split;
        const Split &split = isPerStep ? *step->split : *run.trace()->wholeSplit;
        // The events may have to be read again, which a GPU that hardly waits is not worth.
        const bool waits =
            split.sum(IdleCause::DataLoading, IdleCause::Python) > 0.05 * split.lengthS();
        const CallTree calls = waits ? callTreeOf(run, CallTree::Frames::Own, stop) : CallTree();
        for (size_t cause = 0; cause < idleCauseCount; ++cause) {
            const CallTree::Node *holder = calls.holderOfMost(
                [=](const CallCosts &costs) { return costs.waits.gapsS[cause]; });
            if (const double timeS = split.gapsS[cause]; timeS > 0)
                found.push_back({run, IdleCause(cause), timeS, timeS / split.lengthS(),
                                 run.trace()->stalls[cause], holder ? holder->name : QString()});
        }
    }
    const SharedRows rows(std::move(found));
    const QString meaning =
        isPerStep ? Tr::tr("Idle time per step") : Tr::tr("Idle time in the whole recording");
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {Tr::tr("Why the GPU is idle: %1").arg(runs.value(0).label),
                    meaning + ':',
                    {},
                    sourceFiles(runs)},
        .key = "idle_causes",
        .columns = {{"cause", Tr::tr("The GPU is idle"), Unit::None,
                     Tr::tr("Mostly by what the launching thread was doing"),
                     rows.cells([](const Row &row) { return causeCell(row.cause); })},
                    {"time_s", Tr::tr("Time"), Unit::Seconds, meaning, rows.cells(&Row::timeS)},
                    {"share", Tr::tr("Share"), Unit::Share,
                     Tr::tr("Of the step, or else of the recording"), rows.cells(&Row::share),
                     Visibility::Shown, true},
                    {"longest_s", Tr::tr("Longest"), Unit::Seconds, Tr::tr("The most in one gap"),
                     rows.cells([](const Row &row) {
                         return row.stall.timeS > 0 ? Cell(row.stall.timeS) : Cell();
                     })},
                    runColumn(rows),
                    {"function", Tr::tr("Most of all in"), Unit::None,
                     Tr::tr("The function, range or operator that the host was in"),
                     rows.cells([](const Row &row) {
                         return Cell(row.function).shownAs(describeFrame(row.function));
                     }),
                     Visibility::Shown, false, true}},
        .rows = rows.size(),
        .largestFirstKey = "time_s",
        .layersOf = [=](int row) {
            return LayerSet{rows(row).run.id,
                            {},
                            rows(row).stall.timeS > 0 ? std::optional(rows(row).stall.gap)
                                                      : std::nullopt};
        }});
}

std::shared_ptr<ColumnsModel> gpusTable(const RunViews &runs)
{
    using Row = OfRun<TimelineSummary::Gpu>;
    const auto rows = rowsFrom(runs, &TimelineSummary::gpus);
    const auto gaps = [&](IdleCause first, IdleCause last) {
        return rows.cells([=](const Row &row) { return row.item->split.sum(first, last); });
    };
    using enum IdleCause;
    QList<Column> columns = {{"gpu", Tr::tr("GPU"), Unit::None, Tr::tr("Its number in the trace"),
                              rows.cells([](const Row &row) { return row.item->name; })},
                             {"span_s", Tr::tr("Span"), Unit::Seconds,
                              Tr::tr("From its first work to its last"),
                              rows.cells([](const Row &row) { return row.item->span.seconds(); })}};
    columns += splitColumns([=](int row) { return rows(row).item->split; }, int(rows.size()));
    columns +=
        {{"idle_waiting_for_host_s", Tr::tr("Waiting for the host"), Unit::Seconds,
          Tr::tr("The gaps whose next work was launched after they began"),
          gaps(DataLoading, AfterLaunch)},
         {"idle_after_launch_s", Tr::tr("After the launch"), Unit::Seconds,
          Tr::tr("The part of that after the launch had returned, which is not the host’s doing"),
          gaps(AfterLaunch, AfterLaunch), Visibility::Optional},
         {"idle_launch_unknown_s", Tr::tr("Launch unknown"), Unit::Seconds,
          Tr::tr("The gaps whose next work has no launch in the file"),
          gaps(LaunchUnknown, LaunchUnknown), Visibility::Optional},
         runColumn(rows)};
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("The whole recording:"), .sources = sourceFiles(runs)},
        .key = "gpus",
        .columns = columns,
        .rows = rows.size(),
        .layersOf = [=](int row) { return LayerSet{rows(row).run.id, {}, rows(row).item->span}; }});
}

} // namespace Layerscope
