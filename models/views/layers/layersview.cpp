#include "layersview.h"

#include "breakdownchart.h"
#include "layerschart.h"
#include "moduleclasses.h"
#include "notices.h"
#include "parametersmodel.h"
#include "serving.h"
#include "tr.h"

#include <numeric>

namespace Layerscope {
namespace {

struct LayersOptions
{
    enum class Grouping { Automatic, None, Type, Workload, Module, Class };
    enum class Chart { Bars, IcicleOfTime, IcicleOfFlops, IcicleOfParameters };

    Grouping grouping = Grouping::Automatic;
    Chart chart = Chart::Bars;
    QString filter;
    StepKind phase = StepKind::Plain; // That stands for the run's own.
};

// The finest grouping whose ten largest rows hold much of the time, or else of the FLOPs: half of
// it for single layers, and a third for groups, which say more by each row.
GroupBy tellingGrouping(const RunView &run, const std::stop_token &stop)
{
    static constexpr size_t rowsAtAGlance = 10;
    const auto isTelling = [](std::vector<double> sizes, double leastShare) {
        const auto rest = sizes.begin() + qsizetype(std::min(sizes.size(), rowsAtAGlance));
        std::ranges::nth_element(sizes, rest, std::greater());
        return std::reduce(sizes.begin(), rest)
               >= leastShare * std::reduce(sizes.begin(), sizes.end());
    };
    const bool isTimed = run.hasTimes();
    std::vector<double> sizes;
    for (const Layer &layer : run.layers())
        sizes.push_back((isTimed ? layer.timeS : figuresOf(run, layer).flops).value_or(0));
    if (run.isCatalog() || isTelling(sizes, 0.5))
        return GroupBy::None;
    if (!std::ranges::all_of(run.layers(), &QString::isEmpty, &Layer::module)
        && ModuleClasses(run, allLayers(run)).haveRepeatedBlocks())
        return GroupBy::Class;

    for (const GroupBy groupBy : {GroupBy::Workload, GroupBy::Type}) {
        const std::vector<Group> groups = groupLayers(run, allLayers(run), groupBy, stop);
        sizes.clear();
        for (const Group &group : groups)
            sizes.push_back((isTimed ? group.own.timeS : group.own.flops).value_or(0));
        // Without any workloads, the groups would be types under another title.
        const bool isWhatItSays =
            groupBy == GroupBy::Type || std::ranges::any_of(run.layers(), [](const Layer &layer) {
                return layer.workload != nullptr;
            });
        if (groups.size() > 1 && isWhatItSays && isTelling(sizes, 1.0 / 3))
            return groupBy;
    }
    return GroupBy::None;
}

QList<ChartSpec> barsAndIcicle(const LayerModel &model)
{
    const RunView &run = model.listing().runs.first();
    // A catalog's times do not add up to a whole.
    if (run.isCatalog())
        return {layersChart(model)};
    const Measure untimed = model.leadingKey() == u"flops" ? Measure::Flops : Measure::Parameters;
    return {layersChart(model), breakdownChart(model, run.hasTimes() ? Measure::Time : untimed)};
}

Answer answerLayers(const Subject &subject, const LayersOptions &options,
                    const std::stop_token &stop)
{
    RunViews runs = subject.currentOrAll();
    const auto lacksPhase = [&](const RunView &run) { return !inPhase(run, options.phase); };
    const bool isInPhase =
        options.phase != StepKind::Plain && std::ranges::none_of(runs, lacksPhase);
    Answer::Applied phase{.value = isInPhase ? stepKindKey(options.phase) : "auto",
                          .isOffered = std::ranges::any_of(runs, [](const RunView &run) {
                              return !run.run->otherPhases.empty();
                          })};
    if (!isInPhase && options.phase != StepKind::Plain)
        phase.objection = Tr::tr("there are no %1 steps").arg(stepKindKey(options.phase));
    for (RunView &run : runs)
        run = isInPhase ? inPhase(run, options.phase).value_or(run) : run;
    GroupBy groupBy = GroupBy::None;
    if (options.grouping != LayersOptions::Grouping::Automatic)
        groupBy = GroupBy(int(options.grouping) - 1);
    else if (runs.size() == 1)
        groupBy = tellingGrouping(runs.first(), stop);
    // A plain list of whole runs keeps their order, so that its CSV reads back as the same
    // networks.
    const bool isPlainList = !subject.current && groupBy == GroupBy::None;
    const auto model = std::make_shared<LayerModel>(
        listLayers(runs, groupBy, TextFilter(options.filter), stop),
        isPlainList ? LayerModel::Order::AsInFile : LayerModel::Order::LargestFirst);

    Answer answer{.tables = {{"main", Tr::tr("Layers"), model}}, .applied = {{"phase", phase}}};
    answer.chart = [=] {
        return options.chart == LayersOptions::Chart::Bars
                   ? layersChart(*model)
                   : breakdownChart(*model, Measure(int(options.chart) - 1));
    };
    if (runs.size() != 1)
        return answer;

    answer.furtherCharts = [=] { return barsAndIcicle(*model); };
    const auto parameters = std::make_shared<ParametersModel>(runs.first(), sourceNotices(runs));
    answer.tables +=
        {"parameters", parameters->rowCount() > 0 ? Tr::tr("Parameter tensors") : QString(),
         parameters};
    if (runs.first().layers().empty())
        answer.frontTable = "parameters";
    return answer;
}

} // namespace

View layersView()
{
    View view{.name = "layers",
              .title = Tr::tr("Layers"),
              .purpose = Tr::tr("Show where the time goes, layer by layer."),
              .takes = View::Takes::CurrentRun,
              .shortcutDigit = 1,
              .isHome = true,
              .fits = [](const RunViews &runs) { return !runs.isEmpty(); },
              .tableFlags = {{"parameters", {}, Tr::tr("List the parameter tensors instead.")}},
              .sections = eachRunAlone};
    const Option groupBy{.key = "group_by",
                         .title = Tr::tr("&Group by"),
                         .choices = {{"auto", Tr::tr("Automatic")},
                                     {"none", Tr::tr("Nothing")},
                                     {"type", Tr::tr("Type")},
                                     {"workload", Tr::tr("Workload")},
                                     {"module", Tr::tr("Module")},
                                     {"class", Tr::tr("Class")}},
                         .flag = {"group-by", "WHAT",
                                  Tr::tr("Add up the layers by type, workload, module or class; "
                                         "auto picks what says most.")},
                         .commandDefault = "none"};
    const Option chart{
        .key = "chart",
        .title = Tr::tr("Chart"),
        .choices = {{"bars", Tr::tr("Bars")},
                    {"icicle_time", Tr::tr("Icicle of time")},
                    {"icicle_flops", Tr::tr("Icicle of FLOPs")},
                    {"icicle_parameters", Tr::tr("Icicle of parameters")}},
        .flag = {.name = "icicle",
                 .valueName = "WHAT",
                 .help = Tr::tr("For layers: an icicle of time, flops or parameters."),
                 .choicePrefix = "icicle_"},
        .isForChartOnly = true};
    const Option phase{
        .key = "phase",
        .title = Tr::tr("Phase"),
        .choices = {{"auto", Tr::tr("Commonest phase")},
                    {"prefill", Tr::tr("Prefill")},
                    {"decode", Tr::tr("Decode")},
                    {"mixed", Tr::tr("Mixed")}},
        .flag = {"phase", "KIND",
                 Tr::tr("List the layers of a serving trace’s prefill, decode or mixed steps.")}};
    view.controls = {{"phase", false, {}, true}, {"group_by"}, {"chart", false}, {"filter"}};
    view.define(answerLayers, {{&LayersOptions::grouping, groupBy},
                               {&LayersOptions::chart, chart},
                               {&LayersOptions::phase, phase},
                               {&LayersOptions::filter, filterOption()}});
    return view;
}

} // namespace Layerscope
