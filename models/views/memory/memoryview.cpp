#include "memoryview.h"

#include "jobs.h"
#include "leaks.h"
#include "memorycharts.h"
#include "memorytables.h"
#include "memorywording.h"
#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope::Memory {
namespace {

struct MemoryOptions
{
    enum class Chart { Automatic, Owners, Purposes, Flame, Segments };

    QString device; // Empty for the one that matters most.
    Chart chart = Chart::Automatic;
    std::optional<qint64> event; // Nothing or 0 for the peak.
    bool showsLibraries = false;
};

// The snapshots of a job's ranks are shown together.
QList<RunViews> runsAndJobs(const Subject &subject)
{
    QList<RunViews> sections;
    QSet<RunId> jobs;
    for (const RunView &run : subject.runs) {
        if (!run.isSnapshot() || run.job == RunId::None)
            sections.emplace_back(RunViews{run});
        else if (!jobs.contains(run.job))
            sections += jobOf(subject.runs, run.id);
        jobs.insert(run.job);
    }
    return sections;
}

std::vector<Device> devicesOf(const Subject &subject)
{
    RunViews runs = subject.currentOrAll();
    if (subject.current && subject.current->isSnapshot() && subject.current->job != RunId::None)
        runs = jobOf(subject.openRuns, subject.current->id);
    std::vector<Device> devices;
    for (const RunView &run : std::as_const(runs)) {
        for (const auto &use : run.run->memory)
            devices.push_back({run, use});
    }
    return devices;
}

// Of the run's job, if it is of snapshots, and else of the run.
const Device &mostImportant(const std::vector<Device> &devices, const RunView &run, bool takesJob)
{
    const Device *best = nullptr;
    for (const Device &device : devices) {
        const bool isFellow =
            takesJob && run.isSnapshot() && run.job != RunId::None && device.run.job == run.job;
        if ((isFellow || device.run.id == run.id)
            && (!best || mattersMore(*device.use, *best->use)))
            best = &device;
    }
    return best ? *best : devices.front();
}

QString describeJob(const std::vector<Device> &devices, const Device &shown)
{
    if (!shown.run.isSnapshot() || shown.run.job == RunId::None)
        return {};
    QSet<int> ranks;
    QSet<int> failed;
    for (const Device &device : devices) {
        if (device.run.job != shown.run.job)
            continue;
        ranks += rankOf(device.run);
        if (!device.use->failures.empty())
            failed += rankOf(device.run);
    }
    const Device &worst = mostImportant(devices, shown.run, true);
    if (ranks.size() < 2)
        return {};
    return failed.isEmpty()
               ? Tr::tr("Of %1 ranks, rank %2 has the highest peak, %3.")
                     .arg(formatCount(ranks.size()), QString::number(rankOf(worst.run)),
                          formatBytes(worst.use->peakBytes()))
               : Tr::tr("Of %1 ranks, memory ran out on %2.")
                     .arg(formatCount(ranks.size()),
                          (failed.size() == 1 ? Tr::tr("rank %1") : Tr::tr("ranks %1"))
                              .arg(describeRanks(failed.values())));
}

QStringList noticesOf(const State &state)
{
    const Use &use = *state.use;
    const RunView &run = state.run;
    QStringList notices;
    if (use.failures.size() > 1)
        notices += Tr::tr("%1 allocations failed, and the last is explained.")
                       .arg(formatCount(std::ssize(use.failures)));
    if (state.outOfMemory && state.outOfMemory->isSurvived)
        notices += Tr::tr("The program caught the error, and went on.");
    if (const QString reserves = describeReserves(use); !reserves.isEmpty() && !state.outOfMemory)
        notices += reserves;
    if (use.extent == Use::Extent::Growth)
        notices += Tr::tr(
            "The file has no totals, so what was allocated before the recording is not included.");
    else if (use.device == u"cpu")
        notices += Tr::tr("On the host, only tensors allocated while recording count.");
    if (run.run->memory.front()->device == u"cpu" && !run.trace()->gpus.empty())
        notices += Tr::tr("The GPU’s memory was not recorded.");
    if (!run.profile->isComplete())
        notices += sourceNotices({run});
    else if (use.lastTick() == 0)
        notices += Tr::tr("The snapshot has no history, so its peak is unknown; call "
                          "torch.cuda.memory._record_memory_history() before the steps.");
    else if (use.hasLifetimes && use.leaks.empty() && !state.outOfMemory
             && (run.isSnapshot() || use.steps >= fewestStepsForLeaks))
        notices +=
            use.steps < fewestStepsForLeaks
                ? Tr::tr("Fewer than three steps were recognised, so a leak would not show.")
                : Tr::tr("Nothing grows with each of the %1 steps.").arg(formatCount(use.steps));
    return notices;
}

Caption captionOf(const State &state, const std::vector<Device> &devices, bool isChosenMoment)
{
    const Use &use = *state.use;
    Caption caption{Tr::tr("Memory: %1").arg(state.run.label),
                    isChosenMoment ? describeLevel(use, state.tick, state.owners)
                                   : describeMemory(use),
                    noticesOf(state), sourceFiles({state.run})};
    if (const QString job = describeJob(devices, state); !job.isEmpty()) {
        const bool isElsewhere =
            use.failures.empty() && !mostImportant(devices, state.run, true).use->failures.empty();
        if (isElsewhere)
            caption.headline.prepend(job + ' ');
        else
            caption.notices.prepend(job);
    }
    return caption;
}

void addCharts(Answer &answer, const std::shared_ptr<const State> &state,
               const std::shared_ptr<const StackTree> &tree, const MemoryOptions &options)
{
    using enum MemoryOptions::Chart;
    const std::optional<OutOfMemory> &oom = state->outOfMemory;
    const bool isOfFailure = oom && options.event.value_or(0) == 0;
    const auto chartOf = [=, caption = answer.main().caption()](MemoryOptions::Chart kind) {
        const Tick tick = isOfFailure ? state->outOfMemory->failure.tick : state->tick;
        return kind == Purposes   ? purposesChart(*state, caption)
               : kind == Flame    ? flameChart(*state, *tree, caption)
               : kind == Segments ? segmentsChart(*state, tick, caption)
                                  : ownersChart(*state, caption);
    };
    const bool isFragmented =
        isOfFailure && oom->largestPieceBytes && oom->cause == OutOfMemory::Cause::Fragmentation;
    const MemoryOptions::Chart kind = options.chart != Automatic    ? options.chart
                                      : isFragmented                ? Segments
                                      : state->use->lastTick() == 0 ? Flame
                                                                    : Owners;
    answer.chart = [=] { return chartOf(kind); };
    if (state->run.isSnapshot())
        answer.furtherCharts = [=] {
            return QList{chartOf(Flame), chartOf(isFragmented ? Owners : Purposes)};
        };
    if (isOfFailure && oom->allocatedBytes != state->bytes())
        answer.remedies +=
            {Tr::tr("Owners at the Failure"), {{"event", qint64(oom->failure.tick)}}};
    else if (options.event > 0)
        answer.remedies += {Tr::tr("Back to the Peak"), {{"event", {}}}};
}

Answer answerMemory(const Subject &subject, const MemoryOptions &options,
                    const std::stop_token &stop)
{
    throwIfStopped(stop);
    Answer answer;
    const std::vector<Device> all = devicesOf(subject);
    std::vector<Device> devices = all;
    std::erase_if(devices, [&](const Device &device) {
        return !device.use->device.contains(options.device.trimmed(), Qt::CaseInsensitive);
    });
    Answer::Applied &device = answer.applied["device"];
    device = {.value = options.device, .isOffered = all.size() > 1 || !options.device.isEmpty()};
    if (devices.empty() && !all.empty()) {
        device.objection = Tr::tr("no memory of “%1” was recorded").arg(options.device);
        devices = all;
    }

    std::shared_ptr<const State> state;
    std::shared_ptr<const StackTree> tree;
    ColumnsModel::Definition main = devicesTable(all);
    main.caption = {.headline = Tr::tr("This run has no memory events; record it with "
                                       "torch.profiler.profile(profile_memory=True)."),
                    .sources = sourceFiles(subject.currentOrAll())};
    if (!devices.empty()) {
        const Device shown =
            mostImportant(devices, subject.current.value_or(devices.front().run), !subject.current);
        const qint64 last = shown.use->lastTick();
        const qint64 event = std::clamp<qint64>(options.event.value_or(0), 0, last);
        answer.applied["event"] = {
            .value = event,
            .largest = last,
            .objection = options.event > last
                             ? Tr::tr("there are only %1 events").arg(formatCount(last))
                             : QString()};
        state = std::make_shared<const State>(shown, event > 0 ? Tick(event) : shown.use->peak);
        throwIfStopped(stop);
        tree = std::make_shared<const StackTree>(
            *state, options.showsLibraries ? StackTree::Frames::All : StackTree::Frames::Own);
        main.caption = captionOf(*state, all, event > 0);
    }
    const auto owners = ownersTable(state.get());
    const auto layers = layersTable(state.get());
    const auto purposes = purposesTable(state.get());
    const auto leaks = leaksTable(state.get());
    main.furtherContent = [=] {
        return layers->content() + owners->content() + purposes->content() + leaks->content()
               + Record{{"steps",
                         state && state->use->steps > 0 ? QVariant(state->use->steps) : QVariant()},
                        {"out_of_memory", outOfMemoryRecord(state.get())}};
    };

    const bool hasOwners = owners->rowCount() > 0;
    const bool hasPurposes = hasOwners && sumOf(state->owners).byPurpose.back() < state->bytes();
    const auto titleIf = [](bool isShown, const QString &title) {
        return isShown ? title : QString();
    };
    using enum Answer::Table::InText;
    answer.tables = {
        {"main", Tr::tr("Devices"), std::make_shared<ColumnsModel>(main)},
        {"leaks", titleIf(leaks->rowCount() > 0, Tr::tr("Leaks")), leaks, After},
        {"purposes", titleIf(hasPurposes, Tr::tr("Purposes")), purposes, After},
        {"owners",
         titleIf(hasOwners, options.event > 0 ? Tr::tr("Owners at that moment")
                                              : Tr::tr("Owners at the peak")),
         owners, After},
        {"tree", titleIf(hasOwners, Tr::tr("Stacks")), treeTable(state.get(), tree.get())},
        {"alive", titleIf(hasOwners && !state->run.isSnapshot(), Tr::tr("Layers")), layers}};
    answer.frontTable = hasOwners ? "owners" : "main";
    answer.isWorthReporting = state != nullptr;
    answer.chart = [caption = main.caption] { return ChartSpec{caption}; };
    if (state)
        addCharts(answer, state, tree, options);
    return answer;
}

bool haveMemory(const RunViews &runs)
{
    return std::ranges::any_of(runs, [](const RunView &run) { return !run.run->memory.empty(); });
}

} // namespace
} // namespace Layerscope::Memory

namespace Layerscope {

View memoryView()
{
    using Memory::MemoryOptions;
    View view{
        .name = "memory",
        .title = Tr::tr("Memory"),
        .purpose = Tr::tr("Show what fills the memory, why it ran out, and what leaks."),
        .takes = View::Takes::CurrentRun,
        .fits = Memory::haveMemory,
        .leadsFor =
            [](const RunViews &runs) { return std::ranges::any_of(runs, &RunView::isSnapshot); },
        .tableFlags = {{"owners", {}, Tr::tr("List only the owners.")},
                       {"purposes", {}, Tr::tr("List only the inferred purposes.")},
                       {"leaks", {}, Tr::tr("List only the leaks.")},
                       {"tree", {}, Tr::tr("List the tree of stacks instead.")},
                       {"alive", {}, Tr::tr("List what was alive by layer instead.")}},
        .sections = Memory::runsAndJobs};
    const Option device{
        .key = "device",
        .title = Tr::tr("Device, such as cpu"),
        .flag = {"device", "NAME",
                 Tr::tr("For memory: the device to describe, such as cpu or cuda:1.")}};
    const Option chart{.key = "chart",
                       .title = Tr::tr("&Show"),
                       .choices = {{"auto", Tr::tr("Automatic")},
                                   {"owners", Tr::tr("Owners over time")},
                                   {"purposes", Tr::tr("Purposes over time")},
                                   {"flame", Tr::tr("Flame graph")},
                                   {"segments", Tr::tr("Segments")}},
                       .flag = showFlag(),
                       .isForChartOnly = true};
    const Option event{
        .key = "event",
        .title = Tr::tr("&Event"),
        .choices = {{"peak", Tr::tr("Peak")}},
        .flag = {"event", "N",
                 Tr::tr("For memory: describe the moment after this event, not the peak.")}};
    view.controls = {{"chart", false},
                     {"event"},
                     {"library_frames"},
                     {.key = "device", .showsOnlyIfOffered = true}};
    view.define(Memory::answerMemory, {{&MemoryOptions::device, device},
                                       {&MemoryOptions::chart, chart},
                                       {&MemoryOptions::event, event},
                                       {&MemoryOptions::showsLibraries, libraryFramesOption()}});
    return view;
}

} // namespace Layerscope
