// Which device, and at which batch, from logs without layers.

#include "savedworkspace.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// A log of trtexec for each batch, whose p99 is a tenth over its mean.
QList<ProfilePtr> sweepOn(const QString &device, const QMap<int, double> &latenciesMs,
                          const QString &model = "toy")
{
    QList<ProfilePtr> logs;
    for (const auto &[batch, ms] : latenciesMs.asKeyValueRange()) {
        const QString log =
            QString("[I] Model: %1.onnx\n[I] Batch: %2\n[I] Selected Device: %3\n[I] GPU Compute "
                    "Time: min = 0.1 ms, mean = %4 ms, median = %4 ms, percentile(99%) = %5 ms\n")
                .arg(model, QString::number(batch), device, QString::number(ms),
                     QString::number(1.1 * ms));
        logs +=
            load(writeScratch(QString("%1-%2-%3.log").arg(model, device).arg(batch), log.toUtf8()))
                .profile;
    }
    return logs;
}

QList<ProfilePtr> twoMachines()
{
    return sweepOn("Small", {{1, 1}, {8, 4}, {32, 16}})
           + sweepOn("Large", {{1, 2}, {8, 5}, {32, 8}});
}

QString headlineOf(const Answer &answer)
{
    return answer.main().caption().headline;
}

} // namespace

class TestBenchmarkViews : public QObject
{
    Q_OBJECT

private slots:
    void scalingNamesTheDeviceAndTheBatch()
    {
        const RunViews runs = runsOf(twoMachines());
        QCOMPARE(headlineOf(answerOn("scaling", runs)),
                 "Large at batch 32 has the highest throughput: 4,000 samples/s, at a latency of "
                 "8.000 ms. That is 2.0× the best of Small, at batch 8.");
        QCOMPARE(headlineOf(answerOn("scaling", runs, {{"budget_ms", 1.5}})),
                 "Small at batch 1 is best under 1.5 ms: 1,000 samples/s, at a latency of 1.000 "
                 "ms. No measured batch of Large is under 1.5 ms.");
        QVERIFY(findView("scaling")->leadsFor(runs));
        QVERIFY(!findView("compare")->leadsFor(runs));
    }

    void aLineIsDrawnStraightAndWithItsSpread()
    {
        const Answer answer = answerOn(
            "scaling", runsOf(sweepOn("Small", {{1, 1}, {8, 4}, {32, 16}})), {{"budget_ms", 4.2}});
        VERIFY_CONTAINS(headlineOf(answer), "Its p99 is over the budget, at 4.400 ms.");
        const ChartSpec chart = answer.chart();
        QCOMPARE(chart.x.scale, ChartAxis::Linear);
        QCOMPARE(chart.series[0].points[1].whisker, QLineF(8, 4e-3, 8, 4.4e-3));
    }

    void otherModelsAreNoSeriesAndNoRivals()
    {
        const RunViews runs =
            runsOf(sweepOn("Small", {{1, 1}}) + sweepOn("Small", {{8, 4}}, "other")
                   + sweepOn("Large", {{1, 9}}, "other") + sweepOn("Large", {{1, 2}}));
        QVERIFY(!findView("scaling")->fits(runs));
        QVERIFY(findView("compare")->leadsFor(runs));
        QCOMPARE(headlineOf(answerOn("compare", runs)),
                 "Small is 2.0× as fast as Large on toy at batch 1: it takes 1.000 ms against "
                 "2.000 ms.");
        VERIFY_CONTAINS(headlineOf(answerOn("compare", {runs[0], runs[2]})),
                        "but they run different models");
    }

    void anUnnamedModelBorrowsNoName()
    {
        const RunViews runs = runsOf(sweepOn("Small", {{1, 1}}) + sweepOn("Large", {{1, 2}}, ""));
        VERIFY_CONTAINS(headlineOf(answerOn("compare", runs)), "only one of them names its model");
        VERIFY_CONTAINS(headlineOf(answerOn("diff", runs)), "do not name the same model");
    }

    void batchesInFlightMultiplyTheThroughput()
    {
        const RunViews sheet = sheetRuns("batch,clients,latency_ms\n1,1,2\n2,1,3\n1,4,4\n2,4,5\n");
        VERIFY_CONTAINS(headlineOf(answerOn("scaling", sheet)),
                        "concurrency 4 at batch 2 has the highest throughput: 1,600 samples/s");
        const RunViews streams = runsOf(
            {loadText("[I] Input inference shape: x=8x3\n[I] Streams: 2\n[I] Throughput: 750 qps\n"
                      "[I] GPU Compute Time: min = 1 ms, mean = 2 ms\n")
                 .profile});
        VERIFY_CONTAINS(headlineOf(answerOn("layers", streams)),
                        "takes 2.000 ms, which is 6,000 samples/s");
    }

    void aMachineWithOneBatchIsNamed()
    {
        const Answer answer =
            answerOn("scaling", runsOf(twoMachines() + sweepOn("Huge", {{32, 1}})));
        VERIFY_CONTAINS(answer.main().caption().notices.first(), "leaves out Huge");
    }

    void languageModelsAreComparedOnBothPhases()
    {
        const QByteArray table = readFile(fixturePath("llama-bench/table.md"));
        const QByteArray other = QByteArray(table)
                                     .replace("Made-up", "Other")
                                     .replace("2048.00", "1024.00")
                                     .replace("125.00", "150.00");
        const Answer answer =
            answerOn("compare", runsOf({load(writeScratch("a.md", table)).profile,
                                        load(writeScratch("b.md", other)).profile}));
        QCOMPARE(headlineOf(answer),
                 "Made-up GPU is 2.0× as fast as Other GPU on toy 1B (pp512): 2,048 against 1,024 "
                 "tokens/s. On tg128, Other GPU is 1.2× as fast as Made-up GPU.");
        QCOMPARE(answer.table("tests")->model->rowCount(), 2);
        QCOMPARE(answer.chart().series[0].points[1].label, "1,024 · 2.0× slower");
    }

    void aWorkspaceFindsRunsThatWereSavedWithoutAModel()
    {
        const ProfilePtr profile = loadFixture("tensorrt/without-layers.log");
        QList<SavedRun> saved;
        for (const int batch : {8, 1}) {
            SavedRun &run = saved.emplace_back();
            run.name = QString::number(batch);
            run.asRead.set(Condition::Device, "Tesla T4");
            run.asRead.set(Condition::Pass, inferencePass);
            run.asRead.setBatch(batch);
        }
        const auto matches = takeMatches(saved, *profile);
        QCOMPARE(matches.at(0).value_or(SavedRun()).name, "1");
        QCOMPARE(matches.at(1).value_or(SavedRun()).name, "8");
    }
};

QTEST_GUILESS_MAIN(TestBenchmarkViews)
#include "tst_benchmarkviews.moc"
