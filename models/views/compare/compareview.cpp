#include "compareview.h"

#include "benchmarks.h"
#include "comparablegroup.h"
#include "comparecharts.h"
#include "jobs.h"
#include "notices.h"
#include "scaling.h"
#include "testwinners.h"
#include "totalschart.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct CompareOptions
{
    enum class Chart { Totals, Dots, Scatter };

    Chart chart = Chart::Totals;
    RankBy rankBy = RankBy::Time;
    CompareModel::Order order = CompareModel::Order::SlowestFirst;
    RunId other = RunId::None; // What the scatter sets against the baseline.
    bool takesAllRuns = false; // Else only the largest comparable group.
    QString filter;
};

// The baseline's group if there is one, else the anchor's if that can be ranked, else the largest.
ComparableGroup groupToCompare(const Subject &subject, bool takesAllRuns,
                               const std::stop_token &stop)
{
    if (takesAllRuns) {
        const RunViews timed = timedAmong(subject.runs);
        return {timed, leftOutNotices(subject.runs, timed)};
    }
    const RunViews runs = oneRankPerJob(
        subject.runs, findRun(subject.runs, subject.baseline) ? subject.baseline : subject.anchor);
    if (!findRun(runs, subject.baseline) && findRun(runs, subject.anchor)) {
        ComparableGroup group = largestComparableGroup(runs, subject.anchor, stop);
        if (group.runs.size() > 1 && areComparable(group.runs))
            return group;
    }
    return largestComparableGroup(runs, subject.baseline, stop);
}

void addCharts(Answer &answer, const std::shared_ptr<CompareModel> &model,
               const std::shared_ptr<StandingsModel> &standings, const CompareOptions &options)
{
    using enum CompareOptions::Chart;
    const Comparison &comparison = model->comparison();
    RunViews others = comparison.runs;
    if (!others.isEmpty())
        others.removeAt(comparison.baseline);
    const RunId other = findRun(others, options.other) ? options.other : others.value(0).id;
    const int position =
        int(std::ranges::find(comparison.runs, other, &RunView::id) - comparison.runs.begin());

    // Where not all runs share a row, pairs of them still may.
    const bool hasTotals =
        comparison.sharedRows > 0 || comparison.basis != Comparison::Basis::SharedRows;
    auto chart = options.chart == Totals && !hasTotals ? Dots : options.chart;
    if (chart == Dots && hasTotals && std::ranges::all_of(comparison.runs, isBenchmark))
        chart = Totals; // They have no workloads.
    if (chart == Scatter)
        answer.applied["other"] = Answer::Applied::run(other, others);
    if (chart == Totals)
        answer.frontTable = "totals";
    answer.leadsWithChart = true;
    answer.chartFollowsOrder = chart != Totals;
    answer.chart = [=] {
        if (chart == Totals)
            return compareTotalsChart(*standings, options.rankBy);
        return chart == Dots ? compareDotsChart(*model) : compareScatterChart(*model, position);
    };
    answer.furtherCharts = [=] {
        if (model->comparison().rows.size() < 2)
            return QList{compareTotalsChart(*standings, RankBy::WorkPerDollar),
                         compareTotalsChart(*standings, RankBy::WorkPerJoule)};
        return QList{compareTotalsChart(*standings),
                     compareTotalsChart(*standings, RankBy::WorkPerDollar),
                     compareTotalsChart(*standings, RankBy::WorkPerJoule), compareDotsChart(*model),
                     compareScatterChart(*model, position)};
    };
}

Answer answerCompare(const Subject &subject, const CompareOptions &options,
                     const std::stop_token &stop)
{
    const ComparableGroup group =
        groupToCompare(subject, options.takesAllRuns || subject.areRunsNamed, stop);
    Comparison result;
    if (group.runs.size() > 1) {
        result = compareRuns(group.runs, subject.baseline, stop);
        result.leftOutNotices = group.notices;
    }
    if (group.runs.size() < subject.runs.size()
        && oneRankPerJob(subject.runs).size() < subject.runs.size())
        result.notices +=
            Tr::tr("Only one rank of each job is compared; the Ranks view shows all of them.");
    const std::vector<TestWinner> tests = testWinners(subject.runs);
    if (!result.runs.isEmpty())
        result.sequel = describeOtherPhase(subject.runs, result.runs);
    const auto model =
        std::make_shared<CompareModel>(result, TextFilter(options.filter), options.order);
    const auto standings = std::make_shared<StandingsModel>(result, model->caption());
    Answer answer{
        .tables = {{"main", Tr::tr("Workloads"), model},
                   {"totals", Tr::tr("Totals"), standings, Answer::Table::InText::Before}},
        .findings = findingsOf(result),
        .shownRuns = group.runs,
        .isWorthReporting = !result.runs.isEmpty()};
    if (tests.size() > 1)
        answer.tables +=
            {"tests", Tr::tr("Each test"), testWinnersTable(tests), Answer::Table::InText::After};
    answer.offerChips(group.runs, timedAmong(subject.openRuns));
    answer.applied["baseline"] = Answer::Applied::run(subject.baseline, result.runs);
    addCharts(answer, model, standings, options);

    if (const RunView *wanted = findRun(subject.runs, options.other);
        wanted && !findRun(result.runs, wanted->id) && answer.applied.contains("other"))
        answer.applied["other"].objection =
            Tr::tr("“%1” is not among the runs that are compared").arg(wanted->label);
    if (const auto run = result.limitingRun()) {
        RunViews rest = result.runs;
        rest.removeAt(*run);
        answer.remedies += {Tr::tr("Drop %1").arg(shortened(result.labels[*run], 30)),
                            {{chosenRunsKey, idsOf(rest)}}};
    }
    return answer;
}

} // namespace

View compareView()
{
    View view{
        .name = "compare",
        .title = Tr::tr("Compare"),
        .purpose = Tr::tr("Compare devices on the workloads that they share."),
        .shortcutDigit = 5,
        .usesBaseline = true,
        .fits = [](const RunViews &runs) { return oneRankPerJob(timedAmong(runs)).size() > 1; },
        .leadsFor =
            [](const RunViews &runs) {
                return !testWinners(runs).empty() && findSeries(runs).isEmpty();
            },
        .tableFlags = {{"totals", {}, Tr::tr("Print only the totals.")}}};
    const Option chart{
        .key = "chart",
        .title = Tr::tr("&Chart"),
        // Workspaces know the dots as "bars".
        .choices = {{"totals", Tr::tr("Totals")},
                    {"bars", Tr::tr("Each workload")},
                    {"scatter", Tr::tr("Scatter")}},
        .flag = {"totals",
                 {},
                 Tr::tr("For compare: one bar per run, for the network or the shared workloads."),
                 {{"chart", "totals"}}},
        .isForChartOnly = true,
        .commandDefault = "bars"};
    const Option rankBy{
        .key = "rank_by",
        .title = Tr::tr("Rank b&y"),
        .choices = {{"time", Tr::tr("Time")},
                    {"work-per-dollar", Tr::tr("Work per dollar")},
                    {"work-per-joule", Tr::tr("Work per joule")}},
        .flag = {"rank-by",
                 "WHAT",
                 Tr::tr("For compare’s totals: time, work-per-dollar or work-per-joule."),
                 {{"chart", "totals"}}},
        .isForChartOnly = true};
    const Option order{.key = "order",
                       .title = Tr::tr("&Order"),
                       .choices = {{"time", Tr::tr("Slowest first")},
                                   {"gap", Tr::tr("Widest gap first")},
                                   {"name", Tr::tr("By name")}},
                       .flag = orderFlag()};
    const Option other{.key = "other",
                       .title = Tr::tr("&of"),
                       .flag = {"scatter",
                                "RUN",
                                Tr::tr("For compare: plot this run against the baseline."),
                                {{"chart", "scatter"}}},
                       .isForChartOnly = true};
    const Option all{
        .key = "all",
        .title = Tr::tr("All runs"),
        .flag = {
            "all",
            {},
            Tr::tr("Take every run, not only the largest comparable group. --run implies this."),
            {{"all", true}}}};
    view.controls = {{"chart"},
                     {"rank_by", true, {{"chart", "totals"}}},
                     {"order", true, {{"chart", "bars"}}},
                     {"other"},
                     {"filter"}};
    view.define(answerCompare, {{&CompareOptions::chart, chart},
                                {&CompareOptions::rankBy, rankBy},
                                {&CompareOptions::order, order},
                                {&CompareOptions::other, other},
                                {&CompareOptions::takesAllRuns, all},
                                {&CompareOptions::filter, filterOption()}});
    return view;
}

} // namespace Layerscope
