#include "servingview.h"

#include "jobs.h"
#include "notices.h"
#include "servingcharts.h"
#include "servingtables.h"
#include "stepwording.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct ServingOptions
{
    ServingChart chart = ServingChart::Costs;
};

QStringList noticesOf(const Serving &serving, const RunView &run, ServingChart chart)
{
    const TimelineSummary &trace = *run.trace();
    QStringList notices;
    if (trace.engine.isEmpty())
        notices +=
            Tr::tr("No engine marks these steps, so their phases are inferred from their kernels.");
    for (const ServingPhase &phase : serving.phases) {
        if (!phase.steps.front().isCounted())
            notices +=
                Tr::tr("No %1 step is whole and past the warm-up, so its time may be far off.")
                    .arg(stepKindKey(phase.kind));
    }
    if (std::ranges::any_of(serving.phases, &ServingPhase::isSpeculative))
        notices += Tr::tr(
            "Decoding is speculative, and the trace does not say how many drafts were accepted.");
    if (chart == ServingChart::Cache && !serving.phases.empty()
        && !serving.phases.back().steps.front().load.cachedTokens)
        notices +=
            Tr::tr("The cache’s length is in a trace only with the engine’s detailed annotations.");
    return notices + lateStartNotices(run) + sourceNotices({run});
}

Record figuresOf(const Serving &serving, const RunView &run)
{
    const TimelineSummary *trace = run.run && servesText(run) ? run.trace() : nullptr;
    const std::optional<PrefillStalls> &stalls = serving.stalls;
    return {{"engine", trace ? orNull(trace->engine) : QVariant()},
            {"blocks", trace && trace->block ? QVariant(trace->block->copies) : QVariant()},
            {"prefill_stalls", stalls ? toVariant({{"count", stalls->count},
                                                   {"time_s", stalls->timeS},
                                                   {"share", stalls->share},
                                                   {"longest_s", stalls->longestS}})
                                      : QVariant()}};
}

Answer answerServing(const Subject &subject, const ServingOptions &options,
                     const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    const auto fitting = std::ranges::find_if(runs, servesText);
    const RunView run = fitting == runs.end() ? runs.value(0) : *fitting;
    const auto serving =
        std::make_shared<const Serving>(fitting == runs.end() ? Serving() : servingOf(run));
    Caption caption{
        .headline =
            Tr::tr("Serving needs a trace of vLLM, SGLang or TensorRT-LLM with their marks, or of "
                   "a loop that generates text."),
        .sources = run.run ? sourceFiles({run}) : QStringList()};
    if (fitting != runs.end())
        caption = {Tr::tr("Serving: %1").arg(run.label), describeServing(*serving, run),
                   noticesOf(*serving, run, options.chart), caption.sources};

    const auto costs = decodeCostsTable(*serving, run);
    const auto block = blockTable(run);
    const auto phases = phasesTable(*serving, run, caption, [=] {
        return figuresOf(*serving, run) + costs->content() + block->content();
    });
    const auto chartOf = [=](ServingChart chart) {
        ChartSpec spec = servingChart(chart, *serving, run, caption);
        if (chart == ServingChart::Block && block->rowCount() > 0) {
            spec.caption.title = Tr::tr("The model’s block: %1").arg(run.label);
            spec.caption.headline = block->caption().headline;
        }
        return spec;
    };
    using enum Answer::Table::InText;
    return {
        .tables = {{"main", Tr::tr("Phases"), phases},
                   {"costs", costs->rowCount() > 0 ? Tr::tr("Parts of a decode step") : QString(),
                    costs, After},
                   {"block", block->rowCount() > 0 ? Tr::tr("The block") : QString(), block,
                    After}},
        .chart = [=] { return chartOf(options.chart); },
        .furtherCharts = [=] { return QList{chartOf(ServingChart::Block)}; },
        .leadsWithChart = options.chart == ServingChart::Block,
        .isWorthReporting = fitting != runs.end()};
}

} // namespace

View servingView()
{
    View view{.name = "serving",
              .title = Tr::tr("Serving"),
              .purpose =
                  Tr::tr("Show a language model’s prefill and decode, and why decoding is slow."),
              .takes = View::Takes::CurrentRun,
              .inReport = View::InReport::BeforeOthersOfItsRun,
              .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, servesText); },
              .tableFlags = {{"block", {}, Tr::tr("List only the kernels of the model’s block.")}},
              .sections =
                  [](const Subject &subject) {
                      return eachRunAlone({.runs = oneRankPerJob(subject.runs)});
                  }};
    const Option chart{.key = "chart",
                       .title = Tr::tr("&Show"),
                       .choices = {{"costs", Tr::tr("Why decoding is slow")},
                                   {"tokens", Tr::tr("Step against tokens")},
                                   {"cache", Tr::tr("Step against cache length")},
                                   {"block", Tr::tr("The model’s block")}},
                       .flag = showFlag(),
                       .isForChartOnly = true};
    view.controls = {{"chart"}};
    view.define(answerServing, {{&ServingOptions::chart, chart}});
    return view;
}

} // namespace Layerscope
