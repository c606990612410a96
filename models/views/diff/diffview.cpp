#include "diffview.h"

#include "diffchart.h"
#include "jobs.h"
#include "memorydiff.h"
#include "stepchange.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct DiffOptions
{
    // Unless both are in use, the likeliest pair is shown.
    RunId oldRun = RunId::None;
    RunId newRun = RunId::None;
    DiffModel::Order order = DiffModel::Order::LargestChangeFirst;
    Diff::Rows rows = Diff::Rows::Automatic;
    QString filter;
};

// Not two networks that happen to share some layers.
bool isRunAndItsChange(const Diff &diff)
{
    return diff.isComparable
           && (diff.isMatchedByKernels
               || qsizetype(2) * diff.matched >= std::max(std::ssize(diff.oldRun.layers()),
                                                          std::ssize(diff.newRun.layers())));
}

// The baseline is the old run. The anchor may be either, so the order of the files says which.
std::pair<RunId, RunId> pairToShow(const RunViews &runs, const Subject &subject,
                                   const std::stop_token &stop)
{
    if (findRun(runs, subject.baseline) || !findRun(runs, subject.anchor))
        return likelyPair(runs, subject.baseline, stop);
    const auto [one, other] = likelyPair(runs, subject.anchor, stop);
    return findRun(runs, other) && findRun(runs, other) < findRun(runs, one)
               ? std::pair(other, one)
               : std::pair(one, other);
}

// Snapshots are compared with each other, and so are timed runs.
RunViews runsOfOneKind(const RunViews &runs, RunId wanted)
{
    RunViews snapshots = runs;
    snapshots.removeIf([](const RunView &run) { return !run.isSnapshot(); });
    const RunViews timed = diffCandidates(runs);
    return oneRankPerJob(snapshots).size() > 1
                   && (findRun(snapshots, wanted) || oneRankPerJob(timed).size() < 2)
               ? snapshots
               : timed;
}

Answer answerDiff(const Subject &subject, const DiffOptions &options, const std::stop_token &stop)
{
    const RunViews candidates = runsOfOneKind(
        subject.runs, findRun(subject.runs, options.oldRun) ? options.oldRun : subject.anchor);
    const bool isChosen =
        findRun(subject.runs, options.oldRun) && findRun(subject.runs, options.newRun);
    const auto [oldId, newId] =
        isChosen ? std::pair(options.oldRun, options.newRun)
                 : pairToShow(oneRankPerJob(candidates, findRun(candidates, subject.baseline)
                                                            ? subject.baseline
                                                            : subject.anchor),
                              subject, stop);
    const RunView *oldRun = findRun(subject.runs, oldId);
    const RunView *newRun = findRun(subject.runs, newId);
    const QMap<QString, Answer::Applied> applied = {
        {"old", Answer::Applied::run(oldId, candidates)},
        {"new", Answer::Applied::run(newId, candidates)}};
    std::optional<MemoryDiff> memory;
    if (oldRun && newRun)
        memory.emplace(*oldRun, *newRun, TextFilter(options.filter));
    if (memory && (oldRun->isSnapshot() || newRun->isSnapshot()))
        return {.tables = {{"main", Tr::tr("Changes"), memory->table()}},
                .chart = [=] { return memory->chart(); },
                .applied = applied,
                .shownRuns = {*oldRun, *newRun}};

    const auto hasKernels = [](const RunView *run) { return run && !run->kernels().empty(); };
    const bool lacksKernels =
        options.rows == Diff::Rows::Kernels && (!hasKernels(oldRun) || !hasKernels(newRun));
    const auto model = std::make_shared<DiffModel>(
        oldRun && newRun ? regrouped(withWaits(diffRuns(*oldRun, *newRun, stop), stop),
                                     lacksKernels ? Diff::Rows::Layers : options.rows,
                                     TextFilter(options.filter), stop)
                         : Diff(),
        options.order);
    const auto parts = partChangesTable(model->diff());
    const auto waits = waitChangesTable(model->diff());
    Answer answer{
        .tables = {{"main", Tr::tr("Changes"), model},
                   {"step", parts->rowCount() > 0 ? Tr::tr("Parts of the step") : QString(), parts,
                    Answer::Table::InText::Before},
                   {"waits", waits->rowCount() > 0 ? Tr::tr("Idle time by function") : QString(),
                    waits, Answer::Table::InText::Before}},
        .chart = [=] { return diffChart(*model); },
        .applied = applied,
        .shownRuns = oldRun && newRun ? RunViews{*oldRun, *newRun} : RunViews(),
        .frontTable = waits->rowCount() > 0 ? "waits" : "main",
        .isWorthReporting = isChosen || isRunAndItsChange(model->diff())};
    if (memory && memory->growth())
        answer.tables +=
            {"memory", Tr::tr("Memory"), memory->table(), Answer::Table::InText::After};
    if (lacksKernels)
        answer.applied["group_by"] = {
            .value = "none",
            .objection = Tr::tr("comparing kernels takes two traces that recorded the GPU")};
    return answer;
}

} // namespace

View diffView()
{
    View view{.name = "diff",
              .title = Tr::tr("Diff"),
              .purpose = Tr::tr("Show what a change made slower, or what it did to memory."),
              .shortcutDigit = 7,
              .files = View::Files::OldAndNew,
              .fits = [](const RunViews &runs) {
                  return oneRankPerJob(runsOfOneKind(runs, RunId::None)).size() > 1;
              }};
    const Option oldRun{
        .key = "old",
        .title = Tr::tr("&Old"),
        .flag = {"old", "RUN", Tr::tr("The run of the old file, if it has several.")}};
    const Option newRun{
        .key = "new",
        .title = Tr::tr("&New"),
        .flag = {"new", "RUN", Tr::tr("The run of the new file, if it has several.")}};
    const Option order{.key = "order",
                       .title = Tr::tr("Order"),
                       .choices = {{"size", Tr::tr("Largest change first")},
                                   {"loss", Tr::tr("Most time lost first")}},
                       .flag = orderFlag(),
                       .commandDefault = "loss"};
    const Option rows{
        .key = "group_by",
        .title = Tr::tr("&Group by"),
        .choices = {{"auto", Tr::tr("Automatic")},
                    {"none", Tr::tr("Nothing")},
                    {"type", Tr::tr("Type")},
                    {"workload", Tr::tr("Workload")},
                    {"module", Tr::tr("Module")},
                    {"class", Tr::tr("Class")},
                    {"kernel", Tr::tr("Kernel")}},
        .flag = {
            "group-by", "WHAT",
            Tr::tr("Compare by type, workload, module, class or kernel; none for single layers.")}};
    view.controls = {{"old"}, {"new"}};
    view.define(answerDiff, {{&DiffOptions::rows, rows},
                             {&DiffOptions::filter, filterOption()},
                             {&DiffOptions::order, order},
                             {&DiffOptions::oldRun, oldRun},
                             {&DiffOptions::newRun, newRun}});
    return view;
}

} // namespace Layerscope
