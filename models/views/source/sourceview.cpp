#include "sourceview.h"

#include "columnsmodel.h"
#include "flamegraph.h"
#include "hostplace.h"
#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct SourceOptions
{
    enum class Direction { TopDown, BottomUp };

    Direction direction = Direction::TopDown;
    CallMeasure measure = CallMeasure::GpuAndIdle;
    bool showsLibraries = false;
};

using Node = CallTree::Node;

bool hasHostEvents(const RunView &run)
{
    return run.trace()
           && (run.trace()->hasLaunches
               || (run.trace()->leadingStep() && !run.trace()->wholeSplit));
}

QString headlineOf(const CallTree &tree, const RunView &run)
{
    const auto summary = withAStep(run.run->timelineSummary);
    const double stepS = summary->leadingStep()->timeS;
    const auto sentence = [&](CallMeasure measure, const QString &text) {
        const auto sizeOf = [=](const CallCosts &costs) { return timeOf(costs, measure); };
        const double allS = sizeOf(tree.nodes.front().total);
        const Node *holder = allS > 0.05 * stepS ? tree.holderOfMost(sizeOf) : nullptr;
        return holder ? text.arg(shortened(describeFrame(holder->name)),
                                 formatTime(sizeOf(holder->total)), formatTime(allS))
                      : QString();
    };
    QStringList parts =
        summary->wholeSplit
            ? QStringList{sentence(CallMeasure::Gpu,
                                   Tr::tr("%1 launches %2 of the %3 of GPU work.")),
                          sentence(
                              CallMeasure::Idle,
                              Tr::tr("%1 causes %2 of the %3 that the GPU waits for the host."))}
            : QStringList{sentence(CallMeasure::Host, Tr::tr("%1 takes %2 of the host’s %3."))};
    if (tree.nodes.front().total.idleS() > tree.nodes.front().total.gpuS)
        std::ranges::reverse(parts);
    parts.removeAll({});
    return parts.isEmpty() ? Tr::tr("No function, range or operator holds a tenth of the time.")
                           : parts.join(u' ');
}

Caption captionOf(const CallTree &tree, const RunView &run)
{
    if (!run.run || !hasHostEvents(run))
        return {.headline = Tr::tr("Source needs a trace with the host’s events, such as one from "
                                   "torch.profiler."),
                .sources = run.run ? sourceFiles({run}) : QStringList()};
    if (tree.nodes.empty())
        return {.headline =
                    Tr::tr("The file has changed or is gone, so its events cannot be read."),
                .sources = sourceFiles({run})};
    QStringList notices = {run.trace()->leadingStep()
                               ? Tr::tr("Times are per step.")
                               : Tr::tr("Times are of the whole recording.")};
    if (!tree.hasFunctions)
        notices += Tr::tr("The trace has no Python stacks, so these are its ranges and operators; "
                          "torch.profiler records them under with_stack=True.");
    else if (run.trace()->wholeSplit)
        notices += Tr::tr("Recording stacks slows the host, and so adds idle time.");
    return {Tr::tr("Source: %1").arg(run.label), headlineOf(tree, run),
            notices + sourceNotices({run}), sourceFiles({run})};
}

ColumnsModel::Definition tableOf(std::vector<Node> nodes, const RunView &run, CallMeasure measure,
                                 double allS, CallCosts Node::*ranked)
{
    const SharedRows rows(std::move(nodes));
    const bool hasGpu = run.run && run.trace() && run.trace()->wholeSplit;
    const auto time = [&](CallCosts Node::*costs, CallMeasure which) {
        return rows.cells([=](const Node &node) {
            return hasGpu || which == CallMeasure::Host ? Cell(timeOf(node.*costs, which)) : Cell();
        });
    };
    const bool isOwn = ranked == &Node::own;
    using enum CallMeasure;
    return {
        .columns = {{"name", Tr::tr("Function"), Unit::None, Tr::tr("Or a range, or an operator"),
                     rows.cells([](const Node &node) {
                         return Cell(node.name).shownAs(describeFrame(node.name));
                     })},
                    {"share", isOwn ? Tr::tr("Own share") : Tr::tr("Share"), Unit::Share,
                     isOwn ? Tr::tr("Of the chosen time, without its callees")
                           : Tr::tr("Of the chosen time, with its callees"),
                     rows.cells([=](const Node &node) {
                         return allS > 0 ? Cell(timeOf(node.*ranked, measure) / allS) : Cell();
                     }),
                     Visibility::Shown, true},
                    {"gpu_time_s", Tr::tr("GPU time"), Unit::Seconds,
                     Tr::tr("Of the work that it and its callees launch"), time(&Node::total, Gpu)},
                    {"idle_time_s", Tr::tr("Idle time"), Unit::Seconds,
                     Tr::tr("For which the GPU waits while it or its callees run"),
                     time(&Node::total, Idle)},
                    {"host_time_s", Tr::tr("Host time"), Unit::Seconds,
                     Tr::tr("With its callees, and with its waits for the GPU"),
                     time(&Node::total, Host)},
                    {"own_gpu_time_s", Tr::tr("Own GPU time"), Unit::Seconds,
                     Tr::tr("Without the callees that are listed"), time(&Node::own, Gpu)},
                    {"own_idle_time_s", Tr::tr("Own idle time"), Unit::Seconds,
                     Tr::tr("Without the callees that are listed"), time(&Node::own, Idle)},
                    {"calls", Tr::tr("Calls"), Unit::Count, Tr::tr("In a step"),
                     rows.cells(&Node::calls)}},
        .rows = rows.size(),
        .largestFirstKey = "share",
        .layersOf = [rows, id = run.id](int row) {
            const TimeSpan longest = rows(row).longest;
            return LayerSet{id, {}, longest.isEmpty() ? std::nullopt : std::optional(longest)};
        }};
}

Answer answerSource(const Subject &subject, const SourceOptions &options,
                    const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    const auto fitting = std::ranges::find_if(runs, hasHostEvents);
    const RunView run = fitting == runs.end() ? runs.value(0) : *fitting;
    CallTree tree;
    if (fitting != runs.end())
        tree = callTreeOf(
            run, options.showsLibraries ? CallTree::Frames::All : CallTree::Frames::Own, stop);
    const Caption caption = captionOf(tree, run);
    const bool isReported = !tree.nodes.empty() && tree.hasFunctions;
    const CallMeasure measure =
        tree.nodes.empty() || run.trace()->wholeSplit ? options.measure : CallMeasure::Host;
    tree.nodes.resize(std::max<size_t>(tree.nodes.size(), 1));
    const double allS = timeOf(tree.nodes.front().total, measure);

    std::vector<Node> named = tree.byName();
    std::erase_if(named, [](const Node &node) {
        return node.calls == 0 && timeOf(node.total, CallMeasure::GpuAndIdle) == 0;
    });
    ColumnsModel::Definition functions = tableOf(std::move(named), run, measure, allS, &Node::own);
    functions.caption = caption;
    functions.key = "functions";

    const bool isTopDown = options.direction == SourceOptions::Direction::TopDown;
    const auto shown = std::make_shared<const CallTree>(
        pruned(isTopDown ? tree : bottomUp(tree, measure), measure));
    ColumnsModel::Definition calls =
        tableOf({shown->nodes.begin() + 1, shown->nodes.end()}, run, measure, allS, &Node::total);
    calls.caption = caption;
    calls.key = "tree";
    for (const Node &node : std::span(shown->nodes).subspan(1))
        calls.parents.push_back(node.parent - 1);
    if (!isTopDown)
        calls.columns.removeIf([](const Column &column) { return column.key.startsWith(u"own_"); });

    return {
        .tables = {{"main", Tr::tr("Functions"), std::make_shared<ColumnsModel>(functions)},
                   {"tree", isTopDown ? Tr::tr("Callees") : Tr::tr("Callers"),
                    std::make_shared<ColumnsModel>(calls)}},
        .chart = [=] { return flameGraph(*shown, measure, run, caption); },
        .applied = {{"measure", {QStringList{"both", "gpu", "idle", "host"}[qsizetype(measure)]}}},
        .isWorthReporting = isReported};
}

} // namespace

View sourceView()
{
    View view{.name = "source",
              .title = Tr::tr("Source"),
              .purpose = Tr::tr("Show the GPU time and the idle time of each function."),
              .takes = View::Takes::CurrentRun,
              .readsEvents = true,
              .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, hasHostEvents); },
              .tableFlags = {{"tree", {}, Tr::tr("List the tree of calls instead.")}},
              .sections = eachRunAlone};
    const Option direction{
        .key = "direction",
        .title = Tr::tr("Direction"),
        .choices = {{"top_down", Tr::tr("Top down")}, {"bottom_up", Tr::tr("Bottom up")}},
        .flag = {"bottom-up",
                 {},
                 Tr::tr("For source: start the tree where the time is spent."),
                 {{"direction", "bottom_up"}}}};
    const Option measure{
        .key = "measure",
        .title = Tr::tr("Measure"),
        .choices = {{"both", Tr::tr("GPU and idle time")},
                    {"gpu", Tr::tr("GPU time")},
                    {"idle", Tr::tr("Idle time")},
                    {"host", Tr::tr("Host time")}},
        .flag = {"measure", "WHAT", Tr::tr("For source: order by gpu, idle, both or host time.")}};
    view.controls = {{"direction", false}, {"measure", false}, {"library_frames"}};
    view.define(answerSource, {{&SourceOptions::direction, direction},
                               {&SourceOptions::measure, measure},
                               {&SourceOptions::showsLibraries, libraryFramesOption()}});
    return view;
}

} // namespace Layerscope
