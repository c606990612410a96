#include "whatifview.h"

#include "columnsmodel.h"
#include "fixrules.h"
#include "jobreplay.h"
#include "jobs.h"
#include "tr.h"
#include "whatifcharts.h"
#include "whatifwording.h"

namespace Layerscope {
namespace {

using SharedWhatIf = std::shared_ptr<const WhatIf>;

std::shared_ptr<ColumnsModel> alternativesTable(const WhatIf &result, const Caption &caption)
{
    using Row = WhatIf::Alternative;
    const SharedRows rows(result.alternatives);
    const double stepS = result.recorded ? result.stepTimeS() : 0;
    const auto predicted = [&](auto timeOf) {
        return rows.cells([=](const Row &row) {
            const double timeS = std::invoke(timeOf, row.prediction);
            return Cell(timeS).shownAs(formatPredicted(timeS)).marked(Emphasis::Inferred);
        });
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        {.headline = Tr::tr("Predicted steps, with one assumption each:"),
         .sources = caption.sources},
        "assumptions",
        {{"assume", Tr::tr("With"), Unit::None, Tr::tr("The assumption"),
          rows.cells([choices = assumptionChoices()](const Row &row) {
              const Option::Choice &choice = choices[qsizetype(row.assumption)];
              return Cell(choice.key).shownAs(choice.text);
          })},
         {"predicted_step_time_s", Tr::tr("Step"), Unit::Seconds,
          Tr::tr("As the replay predicts it"), predicted(&StepPrediction::stepTimeS)},
         {"predicted_low_s", Tr::tr("At best"), Unit::Seconds, Tr::tr("The bottom of the range"),
          predicted(&StepPrediction::lowS)},
         {"predicted_high_s", Tr::tr("At worst"), Unit::Seconds, Tr::tr("The top of the range"),
          predicted(&StepPrediction::highS)},
         {"gain_s", Tr::tr("Gain"), Unit::Seconds, Tr::tr("Against the recorded step"),
          predicted(
              [=](const StepPrediction &one) { return std::max(stepS - one.stepTimeS, 0.0); }),
          Visibility::Shown, true}},
        rows.size()});
}

Record figuresOf(const WhatIf &result)
{
    const auto predicted = [&](double StepPrediction::*member) {
        return result.prediction ? QVariant((*result.prediction).*member) : QVariant();
    };
    const bool hasSteps = result.recorded && result.run.trace()->leadingStep();
    return {
        {"step_time_s", hasSteps ? QVariant(result.stepTimeS()) : QVariant()},
        {"recording_s", result.recorded && !hasSteps ? QVariant(result.stepTimeS()) : QVariant()},
        {"replayed_step_time_s",
         result.recorded ? QVariant(result.recorded->replay.stepTimeS()) : QVariant()},
        {"predicted_step_time_s", predicted(&StepPrediction::stepTimeS)},
        {"predicted_low_s", predicted(&StepPrediction::lowS)},
        {"predicted_high_s", predicted(&StepPrediction::highS)}};
}

std::shared_ptr<ColumnsModel> pathTable(const SharedWhatIf &result, const Caption &caption,
                                        const std::shared_ptr<ColumnsModel> &alternatives)
{
    const SharedRows rows(result->recorded ? result->recorded->path : std::vector<PathEntry>());
    double allS = 0;
    for (const PathEntry &entry : rows.all())
        allS += entry.timeS;
    const auto ranksOf = [job = result->job](const PathEntry &entry) {
        QList<int> ranks;
        for (const int position : job.size() > 1 ? entry.ranks : QList<int>())
            ranks += rankOf(job[position]);
        return ranks.isEmpty() ? QString() : describeRanks(ranks);
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "critical_path",
        {{"name", Tr::tr("On the critical path"), Unit::None,
          Tr::tr("What the recorded step was waiting for"), rows.cells(&PathEntry::name)},
         {"side", Tr::tr("Is"), Unit::None, Tr::tr("The kind of work"),
          rows.cells([](const PathEntry &entry) {
              return Cell(pathSideKey(entry.side)).shownAs(pathSideText(entry.side));
          })},
         {"ranks", Tr::tr("Ranks"), Unit::None, Tr::tr("On which the path runs through it"),
          rows.cells(ranksOf)},
         {"count", Tr::tr("Count"), Unit::Count, Tr::tr("How often the path runs through it"),
          rows.cells(&PathEntry::count)},
         {"time_s", Tr::tr("Time"), Unit::Seconds,
          Tr::tr("On the path. Removing it gains this at most, as another path may take over"),
          rows.cells(&PathEntry::timeS)},
         {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the step; the rows add up to it"),
          rows.cells([=](const PathEntry &entry) { return entry.timeS / allS; }), Visibility::Shown,
          true}},
        rows.size(),
        "time_s",
        [result](int row) {
            const PathEntry &entry = result->recorded->path[row];
            return LayerSet{result->job[entry.longestRank].id, entry.layers, entry.longest};
        },
        [=] { return figuresOf(*result) + alternatives->content(); }});
}

QList<Answer::Remedy> remediesOf(const WhatIf &result, const WhatIfOptions &options)
{
    QList<Answer::Remedy> remedies;
    const auto offerUndoing = [&](const QString &key, const QStringList &all,
                                  const auto &describe) {
        for (qsizetype index = 0; index < all.size(); ++index) {
            QStringList others = all;
            others.removeAt(index);
            remedies += {Tr::tr("Undo %1").arg(describe(all[index])), {{key, others}}};
        }
    };
    offerUndoing("fix", options.fixes,
                 [](const QString &key) { return Tr::tr("the fix “%1”").arg(key); });
    offerUndoing("remove", options.remove,
                 [](const QString &text) { return NamedSpeedup{text}.description(); });
    offerUndoing("faster", options.faster, [](const QString &spelling) {
        return NamedSpeedup::parse(spelling).value_or(NamedSpeedup{spelling, 1}).description();
    });
    // There is room for only a few buttons.
    if (remedies.size() > 2)
        remedies = {remedies.last(),
                    {Tr::tr("Undo All"), {{"fix", {}}, {"faster", {}}, {"remove", {}}}}};
    if (!result.alternatives.empty()
        && result.alternatives.front().prediction.highS < result.stepTimeS()) {
        const Assumption best = result.alternatives.front().assumption;
        remedies += {Tr::tr("Assume %1").arg(describe(best)),
                     {{"assume", QStringList{assumptionChoices()[qsizetype(best)].key}}}};
    }
    return remedies;
}

Answer answerWhatIf(const Subject &subject, const WhatIfOptions &options,
                    const std::stop_token &stop)
{
    const RunViews runs = subject.currentOrAll();
    const auto fitting = std::ranges::find_if(runs, canBeReplayed);
    const auto result = std::make_shared<const WhatIf>(
        whatIf(fitting == runs.end() ? runs.value(0) : *fitting, subject.openRuns, options, stop));
    const Caption caption = whatIfCaption(*result);
    const auto alternatives = alternativesTable(*result, caption);
    const bool showsFactor = options.chart == WhatIfOptions::Chart::Factor;
    Answer answer{
        .tables = {{"main", Tr::tr("Critical path"), pathTable(result, caption, alternatives)},
                   {"assumptions", alternatives->rowCount() > 0 ? Tr::tr("Assumptions") : QString(),
                    alternatives, Answer::Table::InText::Before}},
        .chart = [=] { return (showsFactor ? factorChart : replayChart)(*result, caption); },
        .remedies = result->recorded ? remediesOf(*result, options) : QList<Answer::Remedy>(),
        .leadsWithChart = showsFactor,
        .isWorthReporting = result->recorded != nullptr};
    if (!result->speedups.isEmpty() && result->prediction)
        answer.furtherCharts = [=] {
            return QList<ChartSpec>{(showsFactor ? replayChart : factorChart)(*result, caption)};
        };
    for (const auto &[key, mistake] : result->mistakes.asKeyValueRange())
        answer.applied[key].objection = mistake;
    return answer;
}

} // namespace

View whatIfView()
{
    View view{.name = "whatif",
              .title = Tr::tr("What If"),
              .purpose =
                  Tr::tr("Show a step’s critical path, and predict the step after a change."),
              .takes = View::Takes::CurrentRun,
              .readsEvents = true,
              .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, canBeReplayed); },
              .tableFlags = {{"assumptions", {}, Tr::tr("List only what each assumption gains.")}},
              .sections =
                  [](const Subject &subject) {
                      return eachRunAlone({.runs = oneRankPerJob(subject.runs)});
                  }};
    const Option assume{.key = "assume",
                        .title = Tr::tr("&Assume"),
                        .choices = assumptionChoices(),
                        .flag = {"assume", "WHAT",
                                 Tr::tr("Replay with fast-loader, graphs, no-sync, overlap or "
                                        "no-straggler. May be repeated.")}};
    Option fix{
        .key = "fix",
        .flag = {"fix", "FIX", Tr::tr("Replay with a fix that overview lists. May be repeated.")}};
    for (const QString &key : fixKeys())
        fix.choices += {key, key};
    const Option faster{.key = "faster",
                        .flag = {"faster", "TEXT=FACTOR",
                                 Tr::tr("Replay with the kernels, category, layers, ranges or "
                                        "functions of that name faster. May be repeated.")}};
    const Option remove{
        .key = "remove",
        .flag = {"remove", "TEXT", Tr::tr("Replay without them. May be repeated.")}};
    const Option by{
        .key = "path_by",
        .title = Tr::tr("&Path by"),
        .choices = {{"kernel", Tr::tr("Kernel")},
                    {"layer", Tr::tr("Layer")},
                    {"range", Tr::tr("Range")},
                    {"function", Tr::tr("Function")}},
        .flag = {"path-by", "WHAT",
                 Tr::tr("List the critical path by kernel, layer, range or function.")}};
    const Option chart{
        .key = "chart",
        .title = Tr::tr("&Show"),
        .choices = {{"steps", Tr::tr("The step")}, {"factor", Tr::tr("Step against speed")}},
        .flag = {"by-factor",
                 {},
                 Tr::tr("For whatif: draw the step against the factor."),
                 {{"chart", "factor"}}},
        .isForChartOnly = true};
    view.controls = {{"chart"}, {"path_by"}, {"assume", false}};
    view.define(answerWhatIf, {{&WhatIfOptions::assume, assume},
                               {&WhatIfOptions::fixes, fix},
                               {&WhatIfOptions::faster, faster},
                               {&WhatIfOptions::remove, remove},
                               {&WhatIfOptions::by, by},
                               {&WhatIfOptions::chart, chart}});
    return view;
}

} // namespace Layerscope
