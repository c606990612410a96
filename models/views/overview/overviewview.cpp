#include "overviewview.h"

#include "jobreplay.h"
#include "jobs.h"
#include "overview.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct OverviewOptions
{
    std::optional<double> measuredS;
    RunId measuredRun = RunId::None; // The only one that it holds for, if it is set.
};

std::shared_ptr<ColumnsModel> fixesTable(const Overview &overview, const Caption &caption)
{
    const auto advice = overview.advice;
    const SharedRows rows(advice ? std::vector(advice->fixes.begin(), advice->fixes.end())
                                 : std::vector<Finding>());
    const auto text = [&](const char *key, auto get) {
        return Column{.key = key, .cell = rows.cells(get), .visibility = Visibility::FilesOnly};
    };
    const auto predicted = [&](auto timeOf) {
        return rows.cells([=](const Finding &row) {
            const double timeS = timeOf(*row.fix);
            return Cell(timeS).shownAs(formatPredicted(timeS)).marked(Emphasis::Inferred);
        });
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "fixes",
        {{"fix", Tr::tr("Fix"), Unit::None, Tr::tr("What to change"),
          rows.cells(
              [](const Finding &row) { return Cell(row.fix->key).shownAs(row.fix->title); })},
         {"gain_s", Tr::tr("Gain"), Unit::Seconds,
          Tr::tr("Of this fix alone, or after those that it needs"),
          predicted([](const Fix &fix) { return fix.gainS; }), Visibility::Shown, true},
         {"predicted_step_time_s", Tr::tr("Step after it"), Unit::Seconds,
          Tr::tr("As the replay predicts it"),
          predicted([](const Fix &fix) { return fix.prediction.stepTimeS; })},
         {"predicted_low_s", Tr::tr("At best"), Unit::Seconds, Tr::tr("The bottom of the range"),
          predicted([](const Fix &fix) { return fix.prediction.lowS; })},
         {"predicted_high_s", Tr::tr("At worst"), Unit::Seconds, Tr::tr("The top of the range"),
          predicted([](const Fix &fix) { return fix.prediction.highS; })},
         {"after", Tr::tr("After"), Unit::None,
          Tr::tr("The fixes that must come first. The step includes them"),
          rows.cells([=](const Finding &row) {
              const QStringList &keys = row.fix->after;
              return Cell(keys.join(u' '))
                  .shownAs(keys.isEmpty() ? QString() : advice->numbersOf(keys));
          })},
         text("title", [](const Finding &row) { return row.fix->title; }),
         text("text", &Finding::text),
         text("place", [](const Finding &row) { return row.fix->place; }),
         text("remedy", &Finding::remedy),
         text("unprofiled_gain_s", [](const Finding &row) { return row.fix->unprofiledGainS; }),
         text("may_be_overhead",
              [](const Finding &row) {
                  return Cell(row.fix->mayBeOverhead()).shownAs(overheadWarning(*row.fix));
              })},
        rows.size(),
        {},
        [=](int row) { return rows(row).layers; },
        [=] { return keyFiguresRecord(overview); }});
}

Answer answerOverview(const Subject &subject, const OverviewOptions &options,
                      const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    const auto fitting = std::ranges::find_if(runs, canBeReplayed);
    Overview overview{fitting == runs.end() ? runs.value(0) : *fitting};
    QStringList paragraphs;
    if (fitting != runs.end()) {
        const bool isItsOwn =
            options.measuredRun == RunId::None
            || findRun(replayedWith(overview.run, subject.openRuns), options.measuredRun);
        if (isItsOwn && overview.run.run->stepTimeS)
            overview.measuredS = options.measuredS;
        overview.advice = adviceFor(overview.run, subject.openRuns, overview.measuredS, stop);
        overview.work = stepWorkOf(overview.run);
        for (const Finding &finding : overview.advice->fixes)
            paragraphs += QString("%1. %2")
                              .arg(paragraphs.size() + 1)
                              .arg(describeFix(finding, *overview.advice));
    }
    const Caption caption = overviewCaption(overview);
    Answer answer{.tables = {{"main", Tr::tr("Fixes"), fixesTable(overview, caption)},
                             {"figures", Tr::tr("Figures"), keyFiguresTable(overview, caption),
                              Answer::Table::InText::Before}},
                  .chart = [=] { return overviewChart(overview, caption); },
                  .paragraphs = paragraphs,
                  .isWorthReporting = overview.advice != nullptr};
    if (overview.advice && options.measuredS && !overview.measuredS)
        answer.applied["measured_step_ms"] = {
            .value = 0.0,
            .objection = overview.run.run->stepTimeS
                             ? QString()
                             : Tr::tr("the trace has no step to compare the measured one with")};
    return answer;
}

} // namespace

View overviewView()
{
    View view{
        .name = "overview",
        .title = Tr::tr("Overview"),
        .purpose = Tr::tr("Show what to fix first in a trace, where, and what that gains."),
        .takes = View::Takes::CurrentRun,
        .inReport = View::InReport::AtTheStart,
        .readsEvents = true,
        .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, canBeReplayed); },
        .leadsFor = [](const RunViews &runs) { return std::ranges::any_of(runs, canBeReplayed); },
        .sections =
            [](const Subject &subject) {
                return eachRunAlone({.runs = oneRankPerJob(subject.runs)});
            }};
    const Option measured{
        .key = "measured_step_ms",
        .title = Tr::tr("Step without the &profiler"),
        .flag = {"measured-step",
                 "TIME",
                 Tr::tr("How long a step takes without the profiler, such as 2.2ms."),
                 {{"measured_run", {}}}}};
    view.controls = {{"measured_step_ms"}};
    view.define(answerOverview, {{&OverviewOptions::measuredS, measured},
                                 {&OverviewOptions::measuredRun, {.key = "measured_run"}}});
    return view;
}

} // namespace Layerscope
