#include "scalingview.h"

#include "benchmarks.h"
#include "notices.h"
#include "scalingchart.h"
#include "serving.h"
#include "superlinearmodel.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct ScalingOptions
{
    enum class Scope { WholeRun, ByType, SelectedLayers };

    ScalingMetric metric = ScalingMetric::Latency;
    ScalingAxes axes = ScalingAxes::Automatic;
    Scope scope = Scope::WholeRun;
    std::optional<double> budgetS;
    QString capacity;
};

// The batches of a serving trace are no open runs, so the trace stands for them.
RunViews openRunsOf(const RunViews &runs, const Subject &subject)
{
    RunViews open;
    for (const RunView &run : runs) {
        const auto trace = std::ranges::find(subject.openRuns, run.profile, &RunView::profile);
        if (run.id != RunId::None)
            open += run;
        else if (trace != subject.openRuns.end() && !findRun(open, trace->id))
            open += *trace;
    }
    return open;
}

// The anchor's series, with those of the same network on other devices; else all of them. Those of
// one network come together.
QList<RunViews> seriesToShow(const Subject &subject)
{
    const QList<Series> all = findSeries(withDecodeBatches(subject.runs));
    const auto own = std::ranges::find_if(all, [&](const Series &series) {
        return findRun(openRunsOf(series.runs, subject), subject.anchor) != nullptr;
    });
    QList<RunViews> shown;
    for (const Series &series : all) {
        const auto isItsNetwork = [&](const RunViews &runs) {
            return isSameNetwork(runs.first(), series.runs.first());
        };
        if (!subject.areRunsNamed && own != all.end() && !isItsNetwork(own->runs))
            continue;
        const auto group = std::ranges::find_if(shown, isItsNetwork);
        (group == shown.end() ? shown.emplace_back() : *group) += series.runs;
    }
    return shown;
}

// A device that was measured at one batch only may be the fastest of all.
QStringList singleBatchNotices(const Subject &subject, const RunViews &shown)
{
    QStringList labels;
    for (const RunView &run : subject.openRuns) {
        const auto isOnItsDevice = [&](const RunView &other) {
            return other.deviceLabel() == run.deviceLabel();
        };
        if (isBenchmark(run) && !shown.isEmpty() && isSameNetwork(run, shown.first())
            && std::ranges::none_of(shown, isOnItsDevice)
            && std::ranges::count_if(subject.openRuns, isOnItsDevice) == 1)
            labels += run.label;
    }
    if (labels.isEmpty())
        return {};
    return {Tr::tr("This leaves out %1, measured at only one batch size.").arg(listed(labels))};
}

Answer answerScaling(const Subject &subject, const ScalingOptions &options,
                     const std::stop_token &stop)
{
    const bool isStacked = options.scope == ScalingOptions::Scope::ByType;
    const bool isOfSelection = options.scope == ScalingOptions::Scope::SelectedLayers;
    Answer answer{.followsSelection = isStacked || isOfSelection,
                  .lacksSelection = isOfSelection && subject.selectedLayers.isEmpty()};
    QStringList notices;

    std::optional<ScalingResult::Part> part;
    if (answer.lacksSelection)
        notices += Tr::tr("No layers are selected, so this is the whole run.");
    else if (isOfSelection)
        part = {*subject.current, subject.selectedLayers};

    ScalingMetric metric = options.metric;
    answer.leadsWithChart = metric == ScalingMetric::Memory && !isStacked;
    if (isStacked && metric == ScalingMetric::Memory) {
        metric = ScalingMetric::Latency;
        answer.applied["metric"] = {.value = "latency",
                                    .objection =
                                        Tr::tr("peaks do not add up, so they cannot be stacked")};
    }
    if (isStacked
        && (metric == ScalingMetric::Throughput
            || metric == ScalingMetric::ThroughputAgainstLatency)) {
        metric = ScalingMetric::TimePerSample;
        answer.applied["metric"] = {
            .value = "per-sample",
            .objection = Tr::tr("throughputs do not add up, so they cannot be stacked")};
        notices += Tr::tr("Throughputs do not add up, so the stack shows time per sample.");
    }

    RunViews shown;
    for (const RunViews &runs : seriesToShow(subject))
        shown += runs;
    answer.shownRuns = openRunsOf(shown, subject);
    notices += singleBatchNotices(subject, shown);
    ScalingResult result = scalingOf(shown, options.budgetS, part, stop);
    const auto capacityBytes = parseBytes(options.capacity);
    for (ScalingResult::Line &line : result.lines) {
        line.memory = memoryTrend(line.series, capacityBytes);
    }
    if (!options.capacity.isEmpty() && !capacityBytes) {
        notices += Tr::tr("A capacity needs its unit, such as 24GB.");
        answer.applied["capacity"] = {.value = options.capacity, .objection = notices.last()};
    }
    const auto model = std::make_shared<ScalingModel>(std::move(result), notices);
    const auto superlinear = std::make_shared<SuperlinearModel>(model->result().series);
    answer.tables += {.name = "main",
                      .title = Tr::tr("Batches"),
                      .model = model,
                      .followsSelection = isOfSelection};
    if (!std::ranges::all_of(shown, isBenchmark) || superlinear->rowCount() > 0)
        answer.tables +=
            {"superlinear", Tr::tr("Worse than linear (%1)").arg(superlinear->rowCount()),
             superlinear, Answer::Table::InText::After};

    if (const auto &lines = model->result().lines; lines.size() > 1) {
        for (const ScalingResult::Line &line : lines)
            answer.paragraphs += Tr::tr("%1: %2").arg(model->nameOf(line), model->describe(line));
    }
    for (const Series &series : model->result().series)
        answer.chips += {series.label, openRunsOf(series.runs, subject)};
    for (const Series &series : findSeries(withDecodeBatches(subject.openRuns))) {
        if (const RunViews own = openRunsOf(series.runs, subject);
            !own.isEmpty() && !findRun(answer.shownRuns, own.first().id))
            answer.otherChips += {series.label, own};
    }

    const RunId current = subject.current ? subject.current->id : RunId::None;
    answer.chart = [=] {
        return isStacked ? stackedScalingChart(*model, metric, current, options.axes)
                         : scalingChart(*model, metric, options.axes);
    };
    answer.furtherCharts = [=] {
        QList charts{scalingChart(*model, ScalingMetric::Latency),
                     scalingChart(*model, ScalingMetric::ThroughputAgainstLatency),
                     scalingChart(*model, ScalingMetric::Memory)};
        if (!model->result().part && !std::ranges::all_of(shown, isBenchmark))
            charts += stackedScalingChart(*model, ScalingMetric::TimePerSample, current);
        return charts;
    };
    answer.isWorthReporting = model->rowCount() > 0;
    return answer;
}

// A sweep has only the whole network's time at each batch.
bool isSweep(const RunViews &runs)
{
    RunViews wholeNetworks = runs;
    wholeNetworks.removeIf([](const RunView &run) { return run.layers().size() != 1; });
    return !findSeries(wholeNetworks).isEmpty();
}

} // namespace

View scalingView()
{
    View view{
        .name = "scaling",
        .title = Tr::tr("Scaling"),
        .purpose = Tr::tr("Show latency and throughput against batch size."),
        .shortcutDigit = 4,
        .fits = [](const RunViews &runs) { return !findSeries(withDecodeBatches(runs)).isEmpty(); },
        .leadsFor = isSweep,
        .sections = seriesToShow};
    const Option metric{
        .key = "metric",
        .title = Tr::tr("&Show"),
        .choices = {{"latency", Tr::tr("Latency")},
                    {"throughput", Tr::tr("Throughput")},
                    {"per-sample", Tr::tr("Time per sample")},
                    {"throughput-latency", Tr::tr("Throughput against latency")},
                    {"memory", Tr::tr("Peak memory")}},
        .flag =
            {"metric", "WHAT",
             Tr::tr("For scaling: latency, throughput, per-sample, throughput-latency or memory.")},
        .isForChartOnly = true};
    const Option scope{.key = "scope",
                       .title = Tr::tr("&of"),
                       .choices = {{"run", Tr::tr("The whole run")},
                                   {"by_type", Tr::tr("Each layer type, stacked")},
                                   {"selection", Tr::tr("The selected layers")}},
                       .flag = {"stacked",
                                {},
                                Tr::tr("For scaling: stack the layer types."),
                                {{"scope", "by_type"}}},
                       .isForChartOnly = true};
    const Option axes{
        .key = "axes",
        .title = Tr::tr("Axes"),
        .choices = {{"auto", Tr::tr("Automatic axes")},
                    {"log-x", Tr::tr("Logarithmic x")},
                    {"linear", Tr::tr("Linear axes")},
                    {"log", Tr::tr("Logarithmic axes")}},
        .flag = {"axes", "HOW",
                 Tr::tr("For scaling: auto, linear, log, or log-x for only the horizontal one.")},
        .isForChartOnly = true};
    const Option budget{.key = "budget_ms",
                        .title = Tr::tr("&Budget"),
                        .flag = {"budget", "TIME",
                                 Tr::tr("Find the best batch within this latency, such as 25ms.")}};
    const Option capacity{
        .key = "capacity",
        .title = Tr::tr("Capacity, such as 24GB"),
        .flag = {"capacity", "SIZE",
                 Tr::tr("Estimate the largest batch that fits this memory, such as 24GB.")}};
    view.controls = {{"metric"},
                     {"scope"},
                     {"budget_ms"},
                     {"capacity", true, {{"metric", "memory"}}},
                     {"axes", false}};
    view.define(answerScaling, {{&ScalingOptions::capacity, capacity},
                                {&ScalingOptions::metric, metric},
                                {&ScalingOptions::axes, axes},
                                {&ScalingOptions::scope, scope},
                                {&ScalingOptions::budgetS, budget}});
    return view;
}

} // namespace Layerscope
