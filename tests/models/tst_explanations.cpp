// Rooflines, tuning progress, breakdowns and findings.

#include "findings.h"
#include "grouping.h"
#include "layers/breakdown.h"
#include "peakfile.h"
#include "resources.h"
#include "roofline/rooflinemodel.h"
#include "testing.h"
#include "tuning/knobsmodel.h"
#include "tuning/tuningmodel.h"
#include "workspace.h"

#include <QAbstractItemModelTester>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// On a device of 2 GFLOP/s in float32, 8 in float16, and 1 GB/s.
RunView onToyDevice(const QByteArray &rows)
{
    Workspace workspace;
    workspace.setPeaks({.name = "Toy", .rates = {2e9, {}, 8e9, {}, {}, {}, 1e9}});
    workspace.add(
        loadText("device,pass,name,type,ms,workload,workload_batch,dtype\n" + rows).profile);
    return workspace.runs().first();
}

QList<Trial> trialsOf(const QList<float> &times)
{
    QList<Trial> trials;
    for (const float time : times)
        trials += Trial{time, 2, 0, time > 0 ? Trial::None : Trial::RunTimeout};
    return trials;
}

QStringList rulesOf(const Findings &findings)
{
    QStringList rules;
    for (const Finding &finding : findings)
        rules += finding.rule;
    return rules;
}

} // namespace

class TestExplanations : public QObject
{
    Q_OBJECT

private slots:
    void devicesAreMatchedByWholeWords()
    {
        const QList<DevicePeaks> table = PeakFile::read(builtInPeaksPath(), false).devices;
        const auto match = [&](const QString &device) {
            const DevicePeaks *peaks = findPeaks(table, device);
            return peaks ? peaks->name : QString();
        };
        QCOMPARE(match("1080ti"), "GTX 1080 Ti");
        QCOMPARE(match("NVIDIA A100-SXM4-80GB"), "A100 SXM4 80GB");
        QCOMPARE(match("NVIDIA A100 80GB PCIe"), "A100 PCIe 80GB");
        QCOMPARE(match("Tesla V100-PCIE-16GB"), "V100 PCIe");
        QCOMPARE(match("NVIDIA H100 80GB HBM3"), "H100 SXM");
        QCOMPARE(match("NVIDIA H100 PCIe"), "H100 PCIe");
        QCOMPARE(match("NVIDIA GeForce RTX 4070 Ti SUPER"), "RTX 4070 Ti Super");
        QCOMPARE(match("rtx3090ti"), "RTX 3090 Ti");
        QCOMPARE(match("NVIDIA A10G"), "A10G");
        QCOMPARE(match("GeForce GTX TITAN X"), "GTX TITAN X (Maxwell)");
        QCOMPARE(match("Tesla V100-DGXS-32GB"), "V100 DGXS");
        QCOMPARE(match("Tesla V100S-PCIE-32GB"), "V100S");
        QCOMPARE(match("NVIDIA L40"), "L40");
        QCOMPARE(match("NVIDIA A800-SXM4-80GB"), "A800 SXM4 80GB");
        QCOMPARE(match("NVIDIA GH200 480GB"), "GH200 96GB");
        QCOMPARE(match("NVIDIA GH200 144G HBM3e"), "GH200 144GB");
        QCOMPARE(match("NVIDIA B300 SXM6 AC"), "B300");
        QCOMPARE(match("NVIDIA RTX 6000 Ada Generation"), "RTX 6000 Ada");
        QCOMPARE(match("NVIDIA RTX PRO 6000 Blackwell Server Edition"),
                 "RTX PRO 6000 Blackwell Server");
        QCOMPARE(match("NVIDIA GeForce RTX 2080 Ti"), "RTX 2080 Ti");
        QCOMPARE(match("AMD Instinct MI250X / MI250"), "MI250X/MI250");
        QCOMPARE(match("AMD Instinct MI300X VF"), "MI300X");
        QCOMPARE(match("NVIDIA Tegra X2"), "Jetson TX2");
        for (const DevicePeaks &entry : table) {
            QVERIFY2(!entry.source.isEmpty(), qPrintable(entry.name));
            QCOMPARE(match(entry.name), entry.name);
        }
        for (const char *other :
             {"Orin", "RTX 4090 Laptop GPU", "NVIDIA GeForce RTX 4090 D", "NVIDIA GH200",
              "RTX 3080 12GB", "A100-SXM4-40GB MIG 1g.5gb", "RTX A1000", "llvm:tx2", ""})
            QCOMPARE(match(other), "");
    }

    void rateFarAboveTheRoofIsNeverAlone()
    {
        // 2 GFLOP in 1 µs is 2,000 TFLOP/s.
        const RunViews runs =
            runsWithPeaks(loadText("name,time_s,device,workload,workload_batch\nfc,1e-6,T4,dense "
                                   "in=1000 out=1000,1000\n")
                              .profile);
        for (const char *view : {"layers", "roofline"})
            VERIFY_CONTAINS(answerOn(view, runs).main().caption().notices.join(u' '),
                            "fc, reaches 2.000 PFLOP/s (24691.4%): no clock explains that");
    }

    void usersPeaksAreKeptAndNeverOverwrittenUnread()
    {
        const QString path = scratchPath("config/peaks.json");
        Workspace first;
        first.loadPeaks(builtInPeaksPath(), path);
        Workspace otherWindow;
        otherWindow.loadPeaks(builtInPeaksPath(), path);
        QVERIFY(!first.saveOwnPeaks({.name = "T4", .rates = {1.5e12}}));
        QVERIFY(!otherWindow.saveOwnPeaks({.name = "L4", .rates = {2.5e12}}));
        Workspace second;
        second.loadPeaks(builtInPeaksPath(), path);
        VERIFY_NEAR((*findPeaks(second.peakTable(), "t4"))[Peak::Fp32], 1.5e12);

        VERIFY_NEAR((*findPeaks(second.peakTable(), "l4"))[Peak::Fp32], 2.5e12);

        const QByteArray newer = "{\"version\": 2}";
        second.loadPeaks(builtInPeaksPath(), writeScratch("config/peaks.json", newer));
        VERIFY_CONTAINS(second.saveOwnPeaks({.name = "T4"}).value_or(""), "newer version");
        QCOMPARE(readFile(path), newer);
    }

    void layersAgainstTheirRoofs()
    {
        // The product has 2e6 FLOPs and moves 3e4 elements; the ReLU has 1e6 and moves 2e6.
        const RunView run = onToyDevice(
            "Toy,inference,a,mm,4,dense in=100 out=100,100,float32\n"
            "Toy,inference,b,mm,4,dense in=100 out=100,100,float16\n"
            "Toy,inference,c,relu,10,elementwise in=1000 out=1000 name=relu,1000,float32\n"
            "Toy,inference,d,mm_winograd,0.5,dense in=100 out=100,100,float32\n");
        RooflineModel model(rooflineOf({run}));
        const QAbstractItemModelTester tester(&model);
        const auto number = [&](int row, const char *key) {
            return model.cell(row, key).value.toDouble();
        };
        VERIFY_NEAR(number(0, "intensity"), 2e6 / 12e4);
        QCOMPARE(model.cell(0, "bound").value, "compute");
        VERIFY_NEAR(number(0, "roof_share"), 0.25);
        VERIFY_NEAR(number(0, "roof_saving_s"), 0.003);
        VERIFY_NEAR(number(1, "roof_share"), 0.0625);
        QCOMPARE(model.cell(2, "bound").value, "memory");
        VERIFY_NEAR(number(2, "roof_share"), 0.8);
        VERIFY_NEAR(number(3, "roof_share"), 2);
        QCOMPARE(number(3, "roof_saving_s"), 0.0);
        VERIFY_CONTAINS(model.caption().notices.join(u' '), "(200.0%): Winograd");
        QCOMPARE(rulesOf(findingsOf(run, {})), QStringList{"below-roof"});
    }

    void trainingTriplesWorkButNotIntensity()
    {
        const RunView run = onToyDevice("Toy,training,a,mm,4,dense in=100 out=100,100,float32\n");
        const Figures figures = figuresOf(run, run.layers()[0]);
        VERIFY_NEAR(figures.shareOfRoof(), 0.75);
        VERIFY_NEAR(figures.intensity(), 2e6 / 12e4);
    }

    void unknownDeviceHasPointsButNoRoof()
    {
        const RooflineModel model(
            rooflineOf({onToyDevice("Other,inference,a,mm,4,dense in=100 out=100,100,float32\n")}));
        QCOMPARE(model.rowCount(), 1);
        QVERIFY(!model.cell(0, "roof_share").value.isValid());
        VERIFY_CONTAINS(model.caption().notices.join(u' '), "No peaks are known for Other");
    }

    void tuningProgress()
    {
        const QList<Trial> trials = trialsOf({0, 200, 104, 300, 100.5, 100, 100});
        const TuningProgress progress = progressOf(trials);
        QCOMPARE(progress.failed, 1);
        QCOMPARE(progress.within5Percent, 3);
        QCOMPARE(progress.within1Percent, 5);
        QCOMPARE(progress.best, 6);
        QVERIFY(!progress.isStillImproving());
        QCOMPARE(curveOf(trials, TuningAxis::TuningTime).bestSoFar,
                 QList<QPointF>({{4, 200}, {6, 104}, {10, 100.5}, {12, 100}, {14, 100}}));
        QCOMPARE(progressOf(trialsOf(QList<float>(15, 2) + QList<float>(5, 1))).isStillImproving(),
                 true);
        QCOMPARE(progressOf(trialsOf(QList<float>(14, 2) + QList<float>(6, 1))).isStillImproving(),
                 false);
        QVERIFY(!progressOf(trialsOf({0, 0})).best);
    }

    void tuningTablesAndKnobs()
    {
        const QString path =
            writeScratch("live.log", readFile(fixturePath("autotvm/three-devices.log")));
        const RunViews runs = runsOf({load(path).profile});
        TuningModel model(tuningOf(runs));
        FailuresModel failures(runs);
        KnobsModel knobs(compareKnobs({runs[0], 0, 0}, {runs[0], 0, 1}));
        for (TableModel *one : QList<TableModel *>{&model, &failures, &knobs})
            new QAbstractItemModelTester(one, one);

        VERIFY_CONTAINS(model.caption().headline, "11 trials of 8 workloads, 2 failed");

        QCOMPARE(failures.cell(1, "cause").value, "build timed out");

        const Layer &layer = runs[0].layers()[0];
        QCOMPARE(knobs.cell(0, "second").value, "3.000 ms");
        QCOMPARE(knobs.cell(2, "second").value, "[2,4]");
        QCOMPARE(knobs.cell(2, "differs").value, true);
        QCOMPARE(knobs.cell(3, "differs").value, false);

        std::stop_source stop;
        QVERIFY(runs[0].profile->readTrial(layer.trials[1], stop.get_token()));
        stop.request_stop();
        QVERIFY(!runs[0].profile->readTrial(layer.trials[1], stop.get_token()));

        writeScratch("live.log", "\n" + readFile(path));
        QVERIFY(!runs[0].profile->readTrial(layer.trials[1], {}));
    }

    void breakdownNestsLargestFirst()
    {
        const RunView run =
            sheetRuns("name,module,time_s\na,net,1\nb,net/block,2\nc,net/block,4\nd,,8\n").first();
        QStringList blocks;
        for (const BreakdownBlock &block : breakDown(run, allLayers(run), Measure::Time))
            blocks += QString("%1 %2 %3+%4")
                          .arg(block.depth)
                          .arg(block.name)
                          .arg(block.start)
                          .arg(block.size);
        QCOMPARE(blocks, QStringList({"0 All layers 0+15", "1 d 0+8", "1 net 8+7", "2 block 8+6",
                                      "3 c 8+4", "3 b 12+2", "2 a 14+1"}));

        const RunView flat = fixtureRuns({"deeppool/three-batches.txt"}).first();
        const QList<BreakdownBlock> byType = breakDown(flat, allLayers(flat), Measure::Parameters);
        QCOMPARE(byType[1].name, "conv2d");
        VERIFY_NEAR(byType[1].size, 216 + 64 + 64);
    }

    void findingsOfTheSamples()
    {
        const RunViews runs = runsOf({load(samplePaths().first()).profile});
        const Findings largest = findingsOf(runs[0], findSeries(runs));
        QCOMPARE(rulesOf(largest), QStringList({"repeated-workload", "superlinear"}));
        QCOMPARE(largest[0].layers.layers.size(), 12);
        VERIFY_CONTAINS(largest[1].text, "from 1.958 ms at 32 to 4.299 ms at 64");
        const Findings all = findingsOf(runs, findSeries(runs));
        QCOMPARE(rulesOf(all), QStringList({"repeated-workload", "fixed-cost", "superlinear"}));
        VERIFY_CONTAINS(all[1].text, "At batch 4, most");
    }

    void noFixedCostIsAboveAWholeBatch()
    {
        // The line through these has about 5 ms fixed.
        const RunViews runs = sheetRuns("batch,ms\n1,2\n2,5\n4,7\n8,9\n64,10\n");
        QVERIFY(!rulesOf(findingsOf(runs, findSeries(runs))).contains("fixed-cost"));
    }

    void findingsAboutRolesAndTuning()
    {
        QCOMPARE(rulesOf(findingsOf(fixtureRuns({"tensorrt/half.profile.json"})[0], {})),
                 QStringList{"conversions"});
        QCOMPARE(rulesOf(findingsOf(fixtureRuns({"pytorch/gpu-training.json"})[0], {})),
                 QStringList{"collectives"});
        QCOMPARE(rulesOf(findingsOf(fixtureRuns({"autotvm/three-devices.log"}), {})),
                 QStringList{"never-tuned"});
        QVERIFY(findingsOf(fixtureRuns({"csv/own-sheet.csv", "onnx/smallnet.onnx"}), {}).isEmpty());
    }

    void weakWorkloadNeedsComparableRuns()
    {
        const auto findings = [](const QByteArray &pass) {
            QByteArray sheet = "device,pass,name,time_s\n";
            for (int layer = 0; layer < 8; ++layer)
                sheet += QString("X,inference,l%1,1\nY,%2,l%1,%3\n")
                             .arg(layer)
                             .arg(pass)
                             .arg(layer == 5 ? 512 : 2)
                             .toUtf8();
            return findingsOf(compareRuns(sheetRuns(sheet)));
        };
        // The geometric mean is 4.
        VERIFY_NEAR(findings("inference").value(0).stakeS, 508);
        QVERIFY(findings("training").isEmpty());
    }
};

QTEST_GUILESS_MAIN(TestExplanations)
#include "tst_explanations.moc"
