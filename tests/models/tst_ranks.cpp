#include "jobs.h"
#include "report.h"
#include "runsmodel.h"
#include "straggler.h"
#include "testing.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

struct RankTrace
{
    int rank = 0;
    QList<double>
        late; // At each step's all-reduce, which would else start at 100 of 1000 µs and end at 600.
    double clock = 0; // How far ahead its machine's is.
    int elements = 1000;
    int ranks = 3;
};

QByteArray textOf(const RankTrace &trace)
{
    QByteArrayList events;
    for (int step = 0; step < trace.late.size(); ++step) {
        const double start = trace.clock + 1000 * (step + 1);
        const double late = trace.late[step];
        const QString id = QString("'correlation': %1").arg(step + 100);
        events << range("user_annotation", QString("ProfilerStep#%1").arg(step), start, 1000)
               << range("cpu_op", "aten::mm", start, 5)
               << launched(step + 1, start + 1, "gemm", start + 2, 48)
               << range("cpu_op", "aten::item", start + 90, late)
               << range("cpu_op", "c10d::allreduce_", start + 95 + late, 5)
               << range("cuda_runtime", "cudaLaunchKernel", start + 96 + late, 1, id)
               << range("kernel", "ncclKernel", start + 100 + late, 500 - late,
                        id
                            + QString(", 'Collective name': 'allreduce', 'In msg nelems': %1, "
                                      "'dtype': 'Float', 'Group size': %2")
                                  .arg(trace.elements)
                                  .arg(trace.ranks),
                        "9", "0");
    }
    return traceOf(events).insert(1,
                                  QString(R"("distributedInfo": {"rank": %1, "world_size": %2}, )")
                                      .arg(trace.rank)
                                      .arg(trace.ranks)
                                      .toUtf8());
}

// As when a folder is opened, the events are not kept.
QList<ProfilePtr> profilesOf(const QList<RankTrace> &traces)
{
    QList<ProfilePtr> profiles;
    for (const RankTrace &trace : traces) {
        static int files = 0;
        profiles += load(writeScratch(QString("rank%1.json").arg(++files), textOf(trace)),
                         {.keepsEvents = false})
                        .profile;
    }
    return profiles;
}

const QList<double> punctual(5, 0);
const QList<double> always(5, 300);

} // namespace

class TestRanks : public QObject
{
    Q_OBJECT

private slots:
    void copiesOfAJobStayApart()
    {
        QList<ProfilePtr> profiles;
        // The first copy lacks a rank, and each rank has a folder of its own.
        for (const QString path : {"b/1", "b/2", "a/0", "a/1", "a/2"})
            profiles +=
                load(writeScratch(path + "/trace.json", textOf({path.right(1).toInt(), {0, 0}})))
                    .profile;
        QStringList jobs;
        for (const RunViews &job : jobsAmong(runsOf(profiles))) {
            for (const RunView &run : job)
                jobs += run.profile->path.section(u'/', -3, -2);
            jobs += "|";
        }
        QCOMPARE(jobs.join(u' '), "b/1 b/2 | a/0 a/1 a/2 |");
    }

    void sendsPairWithTheirReceives()
    {
        const auto transfer = [](int id, const QString &name, const QString &peer, double start,
                                 double end) {
            const QString correlation = QString("'correlation': %1").arg(id);
            return QByteArrayList{
                range("cuda_runtime", "cudaLaunchKernel", start - 2, 1, correlation),
                range("kernel", "ncclDevKernel_SendRecv", start, end - start,
                      correlation + ", 'Collective name': '" + name
                          + "', 'In msg nelems': 250, 'dtype': 'Float', 'Group size': 3, " + peer,
                      QString::number(id), "0")};
        };
        // Rank 2's receive overlaps both sends, and it waits from 1000 to 3000.
        const QList<QByteArrayList> stages = {
            transfer(1, "send", "'Dst Rank': 1", 2000, 2100),
            transfer(1, "recv", "'Src Rank': 0", 1500, 2100)
                + transfer(2, "send", "'Dst Rank': 2", 3000, 3100),
            transfer(1, "recv", "'Src Rank': 1", 1000, 3100)};
        QList<ProfilePtr> profiles;
        for (int rank = 0; rank < 3; ++rank)
            profiles +=
                loadText(
                    traceOf(stages[rank])
                        .insert(1, QString(R"("distributedInfo": {"rank": %1, "world_size": 3}, )")
                                       .arg(rank)
                                       .toUtf8()))
                    .profile;
        const Answer answer = answerOn("ranks", runsOf(profiles));
        QCOMPARE(answer.main().caption().headline, "Over 2 sends and their receives, rank 2 waits "
                                                   "longest for the others: 2.000 ms in all.");
        VERIFY_NEAR(answer.main().cell(1, "wait_s").value.toDouble(), 500e-6);
        const TableModel &transfers = *answer.table("collectives")->model;
        QCOMPARE(transfers.cell(0, "calls").value, 2);
        VERIFY_NEAR(transfers.cell(0, "bus_bytes_per_s").value.toDouble(), 1000 / 100e-6);
    }
    void namesTheRankThatIsAlwaysLate_data()
    {
        QTest::addColumn<double>("clock");
        QTest::newRow("one clock") << 0.0;
        QTest::newRow("another machine’s clock") << 7e6;
    }

    void namesTheRankThatIsAlwaysLate()
    {
        QFETCH(const double, clock);
        const Answer answer = answerOn(
            "ranks", runsOf(profilesOf({{2, punctual, clock}, {0, punctual}, {1, always}})));
        const TableModel &ranks = answer.main();
        QCOMPARE(ranks.caption().headline,
                 "Rank 1 holds the others up by 300.0 µs a step: it comes last to 4 of the 4 "
                 "collectives after the first. Meanwhile its "
                 "GPU was mostly idle, and its host spent most time in aten::item (96.7%).");
        VERIFY_NEAR(ranks.cell(0, "wait_s").value.toDouble(), 1500e-6);
        QCOMPARE(ranks.cell(1, "wait_s").value, 0.0);
        VERIFY_NEAR(ranks.cell(2, "wait_s").value.toDouble(), 1500e-6);
        QCOMPARE(
            ranks.caption().notices.join(u' ').contains("Clocks differ by up to 7.000 s (rank 2)"),
            clock > 0);

        // 4000 bytes in the late rank's 200 µs, times 2 × 2 / 3.
        const TableModel &collectives = *answer.table("collectives")->model;
        VERIFY_NEAR(collectives.cell(0, "bus_bytes_per_s").value.toDouble(), 2e7 * 4 / 3);
        QCOMPARE(collectives.cell(0, "bus_bytes_per_s").emphasis, Emphasis::None);
    }

    void theReportDetailsTheStraggler()
    {
        const RunViews runs = runsOf(profilesOf({{0, punctual}, {1, always}, {2, punctual}}));
        const auto titlesOf = [&](const RunView &current) {
            return QString(makeReport({.runs = runs, .openRuns = runs, .current = current}, {})
                               .html([](const ChartSpec &) { return QByteArray("<svg/>"); }));
        };
        VERIFY_CONTAINS(titlesOf(runs[0]), "<h3>Steps: " + runs[1].label);
        VERIFY_CONTAINS(titlesOf(runs[2]), "<h3>Steps: " + runs[2].label);
    }

    void saysWhenNoRankWaits()
    {
        const Answer answer = answerOn("ranks", runsOf(profilesOf({{0, punctual}, {1, punctual}})));
        VERIFY_CONTAINS(answer.main().caption().headline, "No rank waits for another");
    }

    void onceIsNoStraggling()
    {
        for (const QList<double> &late : {QList<double>{400, 0, 0, 0, 0}, {0, 0, 400, 0, 0}})
            QVERIFY(
                !waitsOf(runsOf(profilesOf({{0, punctual}, {1, late}, {2, punctual}}))).straggler);
        const QList<double> even = {0, 300, 0, 300, 0, 300, 0};
        const QList<double> odd = {300, 0, 300, 0, 300, 0, 300};
        QVERIFY(!waitsOf(runsOf(profilesOf({{0, even}, {1, odd}}))).straggler);
    }

    void saysWhatDoesNotFit()
    {
        const Answer missing = answerOn("ranks", runsOf(profilesOf({{0, punctual}, {2, always}})));
        VERIFY_CONTAINS(missing.main().caption().notices.first(),
                        "Only 2 of 3 ranks are open (0 and 2)");
        QCOMPARE(missing.table("collectives")->model->cell(0, "bus_bytes_per_s").emphasis,
                 Emphasis::AtLeast);

        const Answer unequal =
            answerOn("ranks", runsOf(profilesOf({{0, punctual}, {1, always, 0, 999}})));
        VERIFY_CONTAINS(unequal.main().caption().headline, "No collective matches");
        VERIFY_CONTAINS(unequal.main().caption().notices.join(u' '), "10 calls");
        QVERIFY(!unequal.main().cell(0, "wait_s").value.isValid());

        // Two collectives are too few to tell a clock's error from calls that are not the same.
        QCOMPARE(waitsOf(runsOf(profilesOf({{0, {0, 0}}, {1, {0, 0}, 5000}}))).sharedCollectives,
                 0);
    }

    void aJobIsOneNodeAndNoRivalry()
    {
        Workspace workspace;
        workspace.add(profilesOf({{1, always},
                                  {0, punctual},
                                  {0, punctual, 1e8},
                                  {1, punctual, 1e8},
                                  {1, punctual, 0, 1000, 8}}));
        const RunViews runs = workspace.runs();
        const RunsModel model(&workspace);
        QCOMPARE(model.rowCount(), 3);
        QCOMPARE(model.runsAt(model.index(0, 0)), QList({runs[1].id, runs[0].id}));
        QVERIFY(model.index(0, 0).data(RunsModel::StartsFoldedRole).toBool());
        QCOMPARE(answerOn("compare", runs.first(4)).shownRuns.size(), 2);
        QVERIFY(!findView("diff")->fits(runs.first(2)));
        VERIFY_CONTAINS(
            answerOn("compare", runs.first(2), {{"all", true}}).main().caption().notices.join(u' '),
            "not ranked");
    }

    void stacksRanksOnOneClock()
    {
        const RunViews runs = runsOf(profilesOf({{0, punctual}, {1, always, 7e6}}));
        QVERIFY(!runs[1].run->timeline);
        const auto timeline =
            answerOn("timeline", runs, {{"ranks", "0-1"}}).chart().timeline.events;
        const auto lane =
            std::ranges::find(timeline->lanes, QString("rank 1 (late): stream 9"), &Lane::name);
        QVERIFY(lane != timeline->lanes.end());
        QVERIFY(lane->events.front().span() == TimeSpan(1'400'000, 1'600'000));
        QCOMPARE(timeline->event(lane->events.front().link).startNs, 1'396'000);
        QVERIFY(!answerOn("timeline", runs, {{"ranks", "2"}}).applied["ranks"].objection.isEmpty());
    }

    void theStragglerIsOnTopAndSharesAreOfAllRanks()
    {
        const Answer answer = answerOn("timeline", runsOf(profilesOf({{0, punctual}, {1, always}})),
                                       {{"ranks", "0-1"}});
        const ChartTimeline scene = answer.chart().timeline;
        QCOMPARE(scene.events->lanes[scene.lanes.front().lane].name, "rank 1 (late): idle");
        const TableModel &totals = answer.main();
        const int top = totals.orderedRows().first();
        VERIFY_NEAR(totals.cell(top, "share").value.toDouble(),
                    totals.cell(top, "own_time_s").value.toDouble()
                        / (2 * scene.events->span.seconds()));
    }

    void aChangedFileGivesNoOtherEvents()
    {
        const RunViews runs = runsOf(profilesOf({{0, punctual}}));
        writeScratch(runs.first().profile->fileName(), textOf({0, {0, 0}}));
        VERIFY_CONTAINS(answerOn("timeline", runs).main().caption().headline, "has changed");
    }

    void collectivesOnTheHostCountToo()
    {
        QByteArrayList events;
        for (int step = 0; step < 5; ++step) {
            for (const int process : {1, 2})
                events << range("cpu_op", "aten::mm", 1000 * step, 100 * process * process, {}, "1",
                                QString::number(process))
                       << range("user_annotation", "gloo:all_reduce",
                                1000 * step + 100 * process * process,
                                600 - 100 * process * process,
                                "'Input Dims': [[10]], 'Input type': ['float']", "2",
                                QString::number(process));
        }
        const Answer answer = answerOn("ranks", runsOf({loadEvents(events).profile}));
        VERIFY_CONTAINS(answer.main().caption().headline,
                        "Rank 1 holds the others up by 1.200 ms in all");
        VERIFY_CONTAINS(answer.main().caption().headline, "aten::mm (100.0%)");
        QCOMPARE(answer.table("collectives")->model->cell(0, "bytes").value, 40);
    }
};

QTEST_GUILESS_MAIN(TestRanks)
#include "tst_ranks.moc"
