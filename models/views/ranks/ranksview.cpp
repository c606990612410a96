#include "ranksview.h"

#include "collectivestable.h"
#include "jobs.h"
#include "notices.h"
#include "splitbars.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct RanksOptions
{
};

struct RankRow
{
    RunView run;
    JobWaits::Rank waits;
    bool isStraggler = false;
    std::optional<double> lengthS; // Of the step, or else of the recording.
    std::optional<Split> split;
    double communicationS = 0;
};

QList<RunViews> jobsToShow(const Subject &subject)
{
    QList<RunViews> jobs = jobsAmong(timedAmong(subject.runs));
    jobs.removeIf([](const RunViews &job) {
        return job.size() == 1 && job.first().trace()->collectives.empty();
    });
    std::ranges::stable_sort(jobs, std::greater(), [&](const RunViews &job) {
        return std::pair(findRun(job, subject.anchor) != nullptr, job.size());
    });
    return jobs;
}

std::vector<RankRow> rankRows(const JobWaits &waits)
{
    const bool allHaveSteps = std::ranges::all_of(
        waits.job, [](const RunView &run) { return run.run->stepTimeS.has_value(); });
    std::vector<RankRow> rows;
    for (int position = 0; position < waits.job.size(); ++position) {
        const RunView &run = waits.job[position];
        const TimelineSummary &trace = *run.trace();
        RankRow &row =
            rows.emplace_back(RankRow{run, waits.ranks[position], waits.straggler == position});
        row.split = allHaveSteps ? trace.leadingStep()->split : trace.wholeSplit;
        row.lengthS = allHaveSteps ? run.run->stepTimeS
                      : row.split  ? row.split->lengthS()
                                   : trace.span.seconds();
        for (const Collective &collective : trace.collectives)
            row.communicationS += collective.span.seconds();
    }
    return rows;
}

QStringList jobNotices(const JobWaits &waits)
{
    QStringList notices;
    QList<int> open;
    QList<int> offClock;
    qint64 largestErrorNs = 0;
    for (qsizetype position = 0; position < waits.job.size(); ++position) {
        const RunView &run = waits.job[position];
        open += rankOf(run);
        if (const qint64 errorNs = std::abs(waits.matches.clockErrorsNs[position]); errorNs > 0) {
            offClock += rankOf(run);
            largestErrorNs = std::max(largestErrorNs, errorNs);
        }
        if (!run.profile->isComplete() || run.run->caveat == Caveat::LostKernels)
            notices += Tr::tr("The trace of rank %1 is incomplete.").arg(rankOf(run));
    }
    if (const int ranks = waits.job.first().run->rank->ranks; ranks == 0)
        notices.prepend(
            Tr::tr("The files do not say how many ranks the job has, so some may be missing."));
    else if (open.size() < ranks && open.size() > 1)
        notices.prepend(
            Tr::tr("Only %1 of %2 ranks are open (%3). One that is missing may be later still.")
                .arg(formatCount(open.size()), formatCount(ranks), describeRanks(open)));
    if (!offClock.isEmpty())
        notices += Tr::tr("Clocks differ by up to %1 (rank %2), and were aligned by the ends of "
                          "the collectives.")
                       .arg(formatTime(double(largestErrorNs) / 1e9), describeRanks(offClock));
    if (waits.matches.unmatched > 0 && open.size() > 1)
        notices += Tr::tr("This leaves out %Ln call(s) of a collective that no call of another "
                          "rank matches in name, size and time.",
                          nullptr, waits.matches.unmatched);
    if (std::ranges::any_of(waits.job, [](const RunView &run) { return !run.run->stepTimeS; }))
        notices +=
            Tr::tr("Not every rank has a step time, so the bars are of the whole recording.");
    if (waits.sharedCollectives > 0)
        notices += Tr::tr("Waits are for the whole recording. A rank’s communication includes its "
                          "waits, so a straggler has the least.");
    return notices;
}

QString describeJob(const JobWaits &waits, const Findings &findings)
{
    if (waits.job.isEmpty())
        return Tr::tr("Ranks needs the traces of a distributed job, such as a folder with one for "
                      "each rank.");
    if (!findings.isEmpty())
        return findings.first().text;
    if (waits.job.size() == 1)
        return Tr::
            tr("Only rank %1 is open; open the other ranks’ traces to see which holds the job up.")
                .arg(rankOf(waits.job.first()));
    if (std::ranges::all_of(waits.job,
                            [](const RunView &run) { return run.trace()->collectives.empty(); }))
        return Tr::tr("The traces have no collectives, so they cannot show who waits for whom.");
    if (waits.sharedCollectives == 0 && waits.matches.transfers.empty())
        return Tr::tr(
            "No collective matches across the ranks, so they cannot show who waits for whom.");
    const double longestS = *std::ranges::max(waits.ranks, {}, &JobWaits::Rank::waitS).waitS;
    if (longestS == 0)
        return Tr::tr("No rank waits for another: they start each matching call together.");
    if (waits.sharedCollectives < 4 && !waits.matches.transfers.empty()) {
        const auto longest = std::ranges::max_element(waits.ranks, {}, &JobWaits::Rank::waitS);
        return Tr::tr("Over %Ln send(s) and their receives, rank %1 waits longest for the others: "
                      "%2 in all.",
                      nullptr, std::ssize(waits.matches.transfers))
            .arg(QString::number(rankOf(waits.job[longest - waits.ranks.begin()])),
                 formatTime(longestS));
    }
    if (waits.sharedCollectives < 4)
        return Tr::tr("Naming a straggler takes more than %Ln matching collective(s); a rank waits "
                      "for up to %1 in all.",
                      nullptr, waits.sharedCollectives)
            .arg(formatTime(longestS));
    return Tr::tr("No one rank keeps holding the others up: over %1 collectives, a rank waits for "
                  "up to %2 in all.")
        .arg(formatCount(waits.sharedCollectives), formatTime(longestS));
}

QList<Column> rankColumns(const SharedRows<RankRow> &rows)
{
    const auto ofWaits = [&](auto member) {
        return rows.cells(
            [=](const RankRow &row) { return row.waits.waitS ? Cell(row.waits.*member) : Cell(); });
    };
    return QList<Column>{{"rank", Tr::tr("Rank"), Unit::Count, Tr::tr("The straggler is bold"),
                          rows.cells([](const RankRow &row) {
                              return Cell(rankOf(row.run)).marked(Emphasis::Best, row.isStraggler);
                          })},
                         {"step_time_s", Tr::tr("Step"), Unit::Seconds, Tr::tr("Its mean step"),
                          rows.cells([](const RankRow &row) { return row.run.run->stepTimeS; })}}
           + splitColumns([=](int row) { return rows(row).split; }, int(rows.size()))
           + QList<Column>{
               {"wait_s", Tr::tr("Waits"), Unit::Seconds,
                Tr::tr("At collectives, for the last rank, over the whole recording"),
                rows.cells([](const RankRow &row) { return row.waits.waitS; }), Visibility::Shown,
                true},
               {"times_late", Tr::tr("Times last"), Unit::Count,
                Tr::tr("Collectives to which it came last, and late; the first is left out"),
                ofWaits(&JobWaits::Rank::timesLate)},
               {"held_up_s", Tr::tr("Holds up"), Unit::Seconds,
                Tr::tr("How long most ranks waited for it at those"),
                ofWaits(&JobWaits::Rank::heldUpS), Visibility::Shown, true},
               {"communication_s", Tr::tr("In collectives"), Unit::Seconds,
                Tr::tr("Over the whole recording, waits included"),
                rows.cells(&RankRow::communicationS), Visibility::Optional},
               {"run",
                Tr::tr("Run"),
                Unit::None,
                {},
                rows.cells([](const RankRow &row) { return row.run.label; }),
                Visibility::FilesOnly}};
}

Answer answerRanks(const Subject &subject, const RanksOptions &, const std::stop_token &stop)
{
    const QList<RunViews> jobs = jobsToShow(subject);
    const JobWaits waits = waitsOf(jobs.value(0), stop);
    const Findings findings = stragglerFindings(waits, stop);
    Caption caption{.headline = describeJob(waits, findings), .sources = sourceFiles(waits.job)};
    if (!jobs.isEmpty()) {
        const QString &device = waits.job.first().conditions[Condition::Device];
        caption.title = Tr::tr("%Ln rank(s)", nullptr, waits.job.size());
        if (!device.isEmpty())
            caption.title = Tr::tr("%1 on %2").arg(caption.title, device);
        caption.notices = jobNotices(waits);
    }
    if (jobs.size() > 1)
        caption.notices += Tr::tr("Not shown: %Ln other job(s).", nullptr, jobs.size() - 1);

    const SharedRows rows(rankRows(waits));
    const auto collectives = collectivesTable(waits);
    const QVariant straggler =
        waits.straggler ? QVariant(rankOf(waits.job[*waits.straggler])) : QVariant();
    const auto ranks = std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "ranks",
        rankColumns(rows),
        rows.size(),
        {},
        [=](int row) { return LayerSet{rows(row).run.id}; },
        [=] { return collectives->content() << Field("straggler", straggler); }});
    const auto chart = [=] {
        ChartSpec spec{caption, {Tr::tr("Time"), Unit::Seconds}};
        QList<SplitBar> bars;
        for (const RankRow &row : rows.all()) {
            const QString waiting =
                row.waits.waitS ? Tr::tr("waits %1 in all").arg(formatTime(*row.waits.waitS))
                                : QString();
            bars += {row.isStraggler ? Tr::tr("straggler: rank %1").arg(rankOf(row.run))
                                     : Tr::tr("rank %1").arg(rankOf(row.run)),
                     *row.lengthS,
                     row.split,
                     {row.run.id},
                     waiting};
        }
        addSplitBars(spec, bars);
        return spec;
    };
    const bool hasCollectives = collectives->rowCount() > 0;
    return {.tables = {{"main", Tr::tr("Ranks"), ranks},
                       {"collectives", hasCollectives ? Tr::tr("Collectives") : QString(),
                        collectives, Answer::Table::InText::After}},
            .chart = chart,
            .shownRuns = waits.job,
            .frontTable = rows.size() == 1 && hasCollectives ? "collectives" : "main",
            .isWorthReporting = !jobs.isEmpty()};
}

} // namespace

View ranksView()
{
    View view{.name = "ranks",
              .title = Tr::tr("Ranks"),
              .purpose = Tr::tr("Show which rank of a distributed job holds the others up."),
              .fits = [](const RunViews &runs) { return !jobsToShow({.runs = runs}).isEmpty(); },
              .tableFlags = {{"collectives", {}, Tr::tr("List only the collectives.")}},
              .sections = jobsToShow};
    view.define(answerRanks, {});
    return view;
}

} // namespace Layerscope
