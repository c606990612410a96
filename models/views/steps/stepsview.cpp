#include "stepsview.h"

#include "splitbars.h"
#include "steptables.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

struct StepsOptions
{
    enum class Chart { Steps, IdleCauses };

    Chart chart = Chart::Steps;
};

bool haveStepsOrGpus(const RunViews &runs)
{
    return std::ranges::any_of(runs, [](const RunView &run) {
        return run.trace() && (!run.trace()->steps.empty() || !run.trace()->gpus.empty());
    });
}

ChartSpec stepsChart(const RunView &run, const ColumnsModel &steps)
{
    ChartSpec spec{steps.caption(), {Tr::tr("Time"), Unit::Seconds}};
    QList<SplitBar> bars;
    for (const Step &step : run.trace()->steps) {
        const int row = int(bars.size());
        bars += {steps.cell(row, "name").text, step.span.seconds(), step.split, steps.layersOf(row),
                 steps.cell(row, "mark").text};
    }
    for (const TimelineSummary::Gpu &gpu :
         bars.isEmpty() ? run.trace()->gpus : std::vector<TimelineSummary::Gpu>())
        bars += {Tr::tr("GPU %1, whole recording").arg(gpu.name),
                 gpu.span.seconds(),
                 gpu.split,
                 {run.id, {}, gpu.span}};
    addSplitBars(spec, bars);
    return spec;
}

ChartSpec idleCausesChart(const Caption &caption, const ColumnsModel &causes)
{
    ChartSpec spec{caption, {causes.columns()[causes.columnOf("time_s")].meaning, Unit::Seconds}};
    spec.caption.title = causes.caption().title;
    ChartSeries bars{.style = ChartSeries::Bars, .color = idleColor(IdleCause::Python)};
    for (const int row : causes.orderedRows()) {
        const double timeS = causes.cell(row, "time_s").value.toDouble();
        const QString label =
            formatTime(timeS) + " · " + formatShare(causes.cell(row, "share").value.toDouble());
        bars.points += ChartPoint{.x = timeS,
                                  .y = double(spec.y.categories.size()),
                                  .toolTip = label,
                                  .label = label,
                                  .layers = causes.layersOf(row)};
        spec.y.categories += causes.cell(row, "cause").text;
    }
    spec.series = {bars};
    return spec;
}

Answer answerSteps(const Subject &subject, const StepsOptions &options, const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    const auto causes = idleCausesTable(runs, stop);
    const auto gpus = gpusTable(runs);
    const auto steps = stepsTable(runs, [=] { return causes->content() + gpus->content(); });
    const bool hasGpus = gpus->rowCount() > 0;
    return {.tables = {{"main", Tr::tr("Steps"), steps},
                       {"idle-causes", hasGpus ? Tr::tr("Why the GPU is idle") : QString(), causes,
                        Answer::Table::InText::After},
                       {"gpus", hasGpus ? Tr::tr("Whole recording") : QString(), gpus,
                        Answer::Table::InText::After}},
            .chart =
                [=] {
                    if (runs.size() != 1 || !runs.first().trace())
                        return ChartSpec{steps->caption()};
                    return options.chart == StepsOptions::Chart::Steps
                               ? stepsChart(runs.first(), *steps)
                               : idleCausesChart(steps->caption(), *causes);
                },
            .frontTable = hasGpus && steps->rowCount() < 2
                              ? (causes->rowCount() > 0 ? "idle-causes" : "gpus")
                              : "main",
            .isWorthReporting = haveStepsOrGpus(runs)};
}

} // namespace

View stepsView()
{
    View view{.name = "steps",
              .title = Tr::tr("Steps"),
              .purpose =
                  Tr::tr("Split each step into compute, communication, copies and idle time."),
              .takes = View::Takes::CurrentRun,
              .shortcutDigit = 8,
              .inReport = View::InReport::BeforeOthersOfItsRun, // Layers are a part of it.
              .fits = haveStepsOrGpus,
              .tableFlags = {{"idle-causes", {}, Tr::tr("List only the causes of idle time.")},
                             {"gpus", {}, Tr::tr("List only each GPU’s whole recording.")}},
              .sections = eachRunAlone};
    const Option chart{
        .key = "chart",
        .title = Tr::tr("Chart"),
        .choices = {{"steps", Tr::tr("Each step")}, {"idle_causes", Tr::tr("Causes of idle time")}},
        .flag = {"idle-causes",
                 {},
                 Tr::tr("For steps: draw the causes of idle time."),
                 {{"chart", "idle_causes"}}},
        .isForChartOnly = true};
    view.controls = {{"chart", false}};
    view.define(answerSteps, {{&StepsOptions::chart, chart}});
    return view;
}

} // namespace Layerscope
