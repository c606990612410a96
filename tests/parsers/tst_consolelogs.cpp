#include "figures.h"
#include "scaling.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestConsoleLogs : public QObject
{
    Q_OBJECT

private slots:
    void trtexecPrintsItsLayersLast()
    {
        const Run run = loadFixture("tensorrt/console.log")->runs.at(0);
        QCOMPARE(run.layers.size(), 2);
        QCOMPARE(run.layers[0].role, Role::Conversion);
        QCOMPARE(run.layers[1].name, "conv 1");
        VERIFY_NEAR(run.layers[1].timeS, 1.25e-3);
        VERIFY_NEAR(run.statedTimeS, 1.5e-3);
        VERIFY_NEAR(run.stepTimeS, 1.2e-3);
        QCOMPARE(run.conditions.batch(), 8);
        QCOMPARE(run.conditions[Condition::Device] + run.conditions[Condition::Precision],
                 "Tesla T4float16");
    }

    void anOlderTrtexecRoundsItsMeans()
    {
        const Run run = loadFixture("tensorrt/older-console.log")->runs.at(0);
        QCOMPARE(run.layers.at(1).name, "fc 2");
        VERIFY_NEAR(run.layers[1].timeS, 4e-6);
    }

    void anOlderTrtexecHasALineForEachStatistic()
    {
        const QByteArray statistics =
            "[I] GPU Compute\n[I] min: 1 ms\n[I] max: 4 ms\n[I] mean: 2 ms\n"
            "[I] Enqueue Time\n[I] mean: 7 ms\n";
        const QByteArray log = readFile(fixturePath("tensorrt/older-console.log"));
        VERIFY_NEAR(loadText(log + statistics).profile->runs.at(0).stepTimeS, 2e-3);
    }

    void eachLogOfAFileIsARun()
    {
        const QByteArray log = readFile(fixturePath("tensorrt/console.log"));
        const ProfilePtr profile =
            loadText(log + QByteArray(log).replace("images=8x", "images=16x")).profile;
        QCOMPARE(profile->runs.at(1).conditions.batch(), 16);
        QCOMPARE(findSeries(runsOf({profile})).size(), 1);
    }

    void aLogWithoutTimesSaysWhy()
    {
        VERIFY_CONTAINS(
            problemsOf(loadText("&&&& RUNNING TensorRT.trtexec # trtexec\n[I] Throughput: 5 qps\n")
                           .profile),
            "has no times");
        VERIFY_CONTAINS(
            problemsOf(loadText("[Step 1/11] Parsing and validating input arguments\n").profile),
            "-pc");
    }

    void benchmarkAppAveragesItsRequests()
    {
        const Run run = loadFixture("openvino/console.log")->runs.at(0);
        QCOMPARE(run.layers.size(), 1);
        QCOMPARE(run.layers[0].name, "conv one");
        VERIFY_NEAR(run.layers[0].timeS, 2e-3);
        QCOMPARE(run.conditions.batch(), 2);
        const ProfilePtr older = loadText("a_long_na...EXECUTED  layerType: Pooling  realTime: 27  "
                                          "cpu: 27  execType: jit_avx\n"
                                          "Total time: 27       microseconds\n")
                                     .profile;
        VERIFY_NEAR(older->runs.at(0).layers.at(0).timeS, 27e-6);
        VERIFY_NEAR(older->runs[0].statedTimeS, 27e-6);
    }

    void aSweepHasASeriesForEachRuntime()
    {
        const RunViews runs = fixtureRuns({"csv/sweep.csv"});
        const QList<Series> series = findSeries(runs);
        QCOMPARE(series.size(), 2);
        VERIFY_CONTAINS(series[1].label, "onnx");
        VERIFY_NEAR(totalTime(series[0].runs.at(2)), 10e-3);
        VERIFY_NEAR(totalTime(series[1].runs.at(2)), 5e-3);
        // Batch 4 in 5 ms.
        QCOMPARE(
            answerOn("scaling", runs).main().caption().headline.section(". ", 0, 0),
            "onnx at batch 4 has the highest throughput: 800 samples/s, at a latency of 5.000 ms");
        VERIFY_CONTAINS(answerOn("compare", runs).main().caption().headline, "2.0× as fast");
        VERIFY_CONTAINS(answerOn("compare", runs).main().caption().headline, "at batch 1:");
        QCOMPARE(answerOn("layers", runs).main().caption().headline,
                 "This network at batch 1 takes 4.000 ms, which is 250 samples/s.");
    }

    void aSweepsRepeatsAreAveragedAndItsSettingsKeptApart()
    {
        const RunViews repeated = sheetRuns("batch,trial,ms\n1,1,4.0\n1,2,6.0\n2,1,8.0\n");
        QCOMPARE(repeated.size(), 2);
        VERIFY_NEAR(totalTime(repeated[0]), 5e-3);
        QCOMPARE(sheetRuns("batch,seq_len,ms\n1,64,4.0\n1,128,6.0\n").size(), 2);
        QCOMPARE(sheetRuns("batch,mode,ms\n1,eager,4.0\n1,compiled,6.0\n").size(), 2);
        const RunViews withParts = sheetRuns("batch,load_ms,latency_ms\n1,1.0,6.0\n");
        QCOMPARE(withParts.size(), 1);
        VERIFY_NEAR(totalTime(withParts[0]), 6e-3);
        QCOMPARE(
            sheetRuns("backend,batch,ms\na,1,4.0\nb,1,6.0\n").at(1).conditions[Condition::Runtime],
            "b");
    }

    void aSweepsSideWorkIsNoRuntime()
    {
        for (const char *sheet : {"batch,gpu_ms,h2d_ms,d2h_ms\n1,6.0,1.0,2.0\n",
                                  "batch,wall_ms,lat_mean_ms,lat_p50_ms\n1,900.0,6.0,5.0\n"}) {
            const RunViews runs = sheetRuns(sheet);
            QCOMPARE(runs.size(), 1);
            VERIFY_NEAR(totalTime(runs[0]), 6e-3);
        }
    }

    void aSweepsTimeIsOfOneBatch_data()
    {
        QTest::addColumn<QByteArray>("sheet");
        QTest::addColumn<QString>("timeColumn");
        // In each, a batch of 8 takes 16 ms.
        QTest::newRow("of 1,000 images")
            << QByteArray("batch,time_s,images_per_s\n2,2.5,400\n8,2.0,500\n") << QString();
        QTest::newRow("of one image")
            << QByteArray("batch,ms,fps\n2,2.5,400\n8,2.0,500\n") << QString();
        QTest::newRow("of the batch")
            << QByteArray("batch,ms,fps\n2,5.0,400\n8,16.0,501\n") << QString();
        QTest::newRow("beside requests")
            << QByteArray("batch,ms,throughput\n2,5.0,200\n8,16.0,62.5\n") << QString();
        QTest::newRow("chosen, per image")
            << QByteArray("batch,ms,ms_per_img\n2,1.5,2.5\n8,1.5,2.0\n") << "ms_per_img";
        QTest::newRow("chosen, a rate")
            << QByteArray("batch,ms,fps\n2,1.5,400\n8,9.5,500\n") << "fps";
    }

    void aSweepsTimeIsOfOneBatch()
    {
        QFETCH(QByteArray, sheet);
        QFETCH(QString, timeColumn);
        const ProfilePtr profile =
            loadText(sheet, {.settings = {{"time-column", timeColumn}}}).profile;
        VERIFY_NEAR(profile->runs.at(1).layers.at(0).timeS, 16e-3);
    }

    void labelsThatRepeatTheBatchAreOneSeries()
    {
        QCOMPARE(
            findSeries(sheetRuns("variant,batch,ms\nfp16_bs8,8,4.0\nfp16_bs16,16,6.0\n")).size(),
            1);
        QCOMPARE(
            findSeries(sheetRuns("model,batch,ms\nnet batch=1,1,4.0\nnet batch=2,2,6.0\n")).size(),
            1);
        QCOMPARE(
            findSeries(
                sheetRuns("mode,batch,ms\na_bs1,1,4.0\nb_bs1,1,5.0\na_bs2,2,6.0\nb_bs2,2,7.0\n"))
                .size(),
            2);
    }

    void aColumnThatMayHoldNamesIsAskedAbout()
    {
        const QByteArray sheet = "batch,stage,ms\n1,encode,4.0\n1,decode,6.0\n";
        VERIFY_CONTAINS(problemsOf(loadText(sheet).profile), "name-column");
        QCOMPARE(loadText(sheet, {.settings = {{"run-columns", "stage"}}}).profile->runs.size(), 2);
    }
};

QTEST_GUILESS_MAIN(TestConsoleLogs)
#include "tst_consolelogs.moc"
