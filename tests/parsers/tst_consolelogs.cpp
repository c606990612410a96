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

    void eachLogOfAFileIsARun()
    {
        const QByteArray log = readFile(fixturePath("tensorrt/console.log"));
        const ProfilePtr profile =
            loadText(log + QByteArray(log).replace("images=8x", "images=16x")).profile;
        QCOMPARE(profile->runs.at(1).conditions.batch(), 16);
        QCOMPARE(findSeries(runsOf({profile})).size(), 1);
    }

    void aLogWithoutLayersNamesTheFlag()
    {
        VERIFY_CONTAINS(
            problemsOf(loadText("&&&& RUNNING TensorRT.trtexec # trtexec\n[I] Throughput: 5 qps\n")
                           .profile),
            "--dumpProfile");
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
        VERIFY_CONTAINS(answerOn("scaling", runs).main().caption().headline,
                        "onnx does best, with 800.0 samples/s at batch 4");
        VERIFY_CONTAINS(answerOn("compare", runs).main().caption().headline, "2.0× as fast");
        VERIFY_CONTAINS(answerOn("compare", runs).main().caption().headline, "at batch 1 ");
        QCOMPARE(answerOn("layers", runs).main().caption().headline,
                 "This run has one layer, “whole network”, which takes 4.000 ms.");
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

    void aColumnThatMayHoldNamesIsAskedAbout()
    {
        const QByteArray sheet = "batch,stage,ms\n1,encode,4.0\n1,decode,6.0\n";
        VERIFY_CONTAINS(problemsOf(loadText(sheet).profile), "name-column");
        QCOMPARE(loadText(sheet, {.settings = {{"run-columns", "stage"}}}).profile->runs.size(), 2);
    }
};

QTEST_GUILESS_MAIN(TestConsoleLogs)
#include "tst_consolelogs.moc"
