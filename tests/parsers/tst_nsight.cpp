#include "figures.h"
#include "madetrace.h"
#include "notices.h"
#include "report.h"
#include "tablewriter.h"
#include "testing.h"
#include "timelinesummary.h"

#include <QDir>

#include <sqlite3.h>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// A copy of the fixture, changed by these statements. It is locked for as long as they leave it so.
class Export
{
public:
    Export(const QString &name, const char *statements)
        : path(writeScratch(name + "/export.sqlite", readFile(fixturePath("nsys/training.sqlite"))))
    {
        sqlite3_open(qPrintable(path), &m_database);
        if (sqlite3_exec(m_database, statements, nullptr, nullptr, nullptr) != SQLITE_OK)
            qFatal("%s", sqlite3_errmsg(m_database));
    }
    ~Export() { close(); }
    Q_DISABLE_COPY_MOVE(Export)

    void close() { sqlite3_close(std::exchange(m_database, nullptr)); }

    const QString path;

private:
    sqlite3 *m_database = nullptr;
};

} // namespace

class TestNsight : public QObject
{
    Q_OBJECT

private slots:
    void kernelsBelongToTheRangesAroundTheirLaunch()
    {
        const RunView run = fixtureRuns({"nsys/training.sqlite"}).first();
        QCOMPARE(rowsOf(*run.run),
                 QStringList({"forward|aten::linear 200", "unattributed/forward|relu_kernel 30",
                              "unattributed|Memcpy HtoD 10", "backward/MmBackward0|aten::mm 300"}));
        QCOMPARE(run.layers()[3].phase, Phase::Backward);
        VERIFY_NEAR(run.layers()[1].spreadS, std::sqrt(400.0 / 3) * 1e-6);
        VERIFY_NEAR(figuresOf(run, run.layers()[0]).flopsPerSecond(), 2 * 8 * 16 * 32 / 200e-6);
        QCOMPARE(run.conditions[Condition::Device], "Tesla T4");
        QCOMPARE(run.profile->recorded.kernels, 13);
        VERIFY_NEAR(run.run->stepTimeS, 1e-3);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "50.00 µs of work outside the steps");
        VERIFY_CONTAINS(answerOn("kernels", {run}).main().caption().headline,
                        "volta_sgemm_128x64_tn takes the most");
    }

    void theUserNamesTheStep()
    {
        const ProfilePtr profile =
            loadFixture("nsys/training.sqlite", {.settings = {{"step-range", "forward"}}});
        QCOMPARE(rowsOf(profile->runs.at(0)),
                 QStringList({"|aten::linear 200", "unattributed|relu_kernel 30"}));
    }

    // Node 5 is made inside "mlp", and each step replays 9, which is a copy of a copy of it.
    void replayedNodesHaveTheRangesOfTheirCapture()
    {
        Export graphs("graphs", R"(
            INSERT INTO StringIds VALUES (20, 'cudaGraphLaunch_v10000');
            ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL ADD COLUMN graphNodeId;
            UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET graphNodeId = 9 WHERE correlationId IN (3, 7, 11, 15);
            UPDATE CUPTI_ACTIVITY_KIND_RUNTIME SET nameId = 20 WHERE correlationId IN (3, 7, 11, 15);
            INSERT INTO NVTX_EVENTS VALUES (200000, 300000, 59, 1291845633, 0, 'mlp', NULL);
            CREATE TABLE CUDA_GRAPH_NODE_EVENTS (start, globalTid, graphNodeId, originalGraphNodeId);
            INSERT INTO CUDA_GRAPH_NODE_EVENTS VALUES (250000, 1291845633, 5, NULL),
                (400000, 1291845633, 7, 5), (500000, 1291845633, 9, 7))");
        const Run run = load(graphs.path).profile->runs.at(0);
        QCOMPARE(rowsOf(run).at(1), "mlp|mlp relu_kernel 30");
        VERIFY_CONTAINS(run.notes.join(u' '), "ranges in which their nodes were captured");
    }

    void processHasItsOwnNumbersForGpus()
    {
        Export hidden("hidden", R"(
            CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
            INSERT INTO TARGET_INFO_CUDA_DEVICE SELECT DISTINCT 9, deviceId, 77 FROM CUPTI_ACTIVITY_KIND_KERNEL;
            INSERT INTO TARGET_INFO_CUDA_DEVICE SELECT DISTINCT 8, deviceId, 78 FROM CUPTI_ACTIVITY_KIND_KERNEL;
            INSERT INTO TARGET_INFO_GPU (id, name) VALUES (8, 'another'), (9, 'the visible one');
            UPDATE StringIds SET value = 'nvjet_sm90_tst_64x8' WHERE id = 3)");
        const Run run = load(hidden.path).profile->runs.at(0);
        QCOMPARE(run.conditions[Condition::Device], "the visible one");
        QCOMPARE(run.layers.at(0).workload->dataType, "bfloat16");
    }

    void processesReuseCorrelations()
    {
        Export twice("twice", R"(
            INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1100000, 1107000, 2, 7, 2, 78 << 24, 3, 1, 1, 1, 1, 1, 1))");
        const ProfilePtr profile = load(twice.path).profile;
        QCOMPARE(rowsOf(profile->runs.at(0)).first(), "forward|aten::linear 200");
        QCOMPARE(rowsOf(profile->runs.at(1)), QStringList("|volta_sgemm_128x64_tn 7"));
    }

    void readsTheLayersOfTensorRt()
    {
        Export engine("engine", R"(
            UPDATE NVTX_EVENTS SET text = 'ExecutionContext::enqueue', domainId = 2 WHERE text LIKE 'step%';
            UPDATE NVTX_EVENTS SET text = 'conv + relu', textId = NULL, domainId = 2 WHERE textId = 6;
            DELETE FROM NVTX_EVENTS WHERE domainId = 0;
            INSERT INTO NVTX_EVENTS VALUES (0, NULL, 75, (77 << 24) + 1, 2, 'TensorRT', NULL))");
        const Run run = load(engine.path).profile->runs.at(0);
        QCOMPARE(rowsOf(run).first(), "|conv + relu 230");
        QCOMPARE(run.layers[0].calls, 1);
        QCOMPARE(run.conditions[Condition::Pass], inferencePass);
    }

    void keepsWaitsAndSequenceNumbers()
    {
        // Calls 2 and 3 launch the first step's product and ReLU.
        Export waiting("waiting", R"(
            UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET streamId = 8 WHERE correlationId = 3;
            INSERT INTO StringIds VALUES (7, 'cudaEventRecord_v3020'), (8, 'cudaStreamWaitEvent');
            INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES
                (1150000, 1151000, (77 << 24) + 1, 101, 7), (1160000, 1161000, (77 << 24) + 1, 102, 8);
            CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (deviceId, streamId, correlationId, globalPid, eventId);
            INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (1, 7, 101, 77 << 24, 4), (1, 8, 103, 77 << 24, 4);
            CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (deviceId, streamId, correlationId, globalPid, eventId, syncType);
            INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (1, 8, 102, 77 << 24, 4, 2))");
        const Run run = load(waiting.path).profile->runs.at(0);
        QCOMPARE(edgesOf(*run.timeline, Edge::Kind::StreamWait),
                 QStringList("volta_sgemm_128x64_tn@1100 > relu_kernel@1310"));
        QCOMPARE(edgesOf(*run.timeline, Edge::Kind::Backward).value(0),
                 "aten::addmm@1020 > autograd::engine::evaluate_function: MmBackward0@1500");
    }

    void saysWhenKernelsAreMissing()
    {
        Export lacking("lacking", "DELETE FROM CUPTI_ACTIVITY_KIND_KERNEL WHERE demangledName = 3");
        QCOMPARE(load(lacking.path).profile->runs.at(0).caveat, Caveat::LostKernels);
    }

    void writesNothingBesideADatabase()
    {
        Export logged("with ? and #", "PRAGMA journal_mode = WAL");
        logged.close();
        QCOMPARE(load(logged.path).outcome, Outcome::Complete);
        QCOMPARE(QFileInfo(logged.path).dir().entryList(QDir::Files), QStringList("export.sqlite"));
    }

    void refusesWhatItCannotRead()
    {
        Export locked("locked", "BEGIN EXCLUSIVE");
        VERIFY_CONTAINS(problemsOf(load(locked.path).profile), "locked or still being written");
        Export writing("writing", "PRAGMA journal_mode = WAL; DELETE FROM NVTX_EVENTS");
        VERIFY_CONTAINS(problemsOf(load(writing.path).profile), "locked or still being written");
        Export other("other", "DROP TABLE StringIds");
        VERIFY_CONTAINS(problemsOf(load(other.path).profile), "not an export of Nsight Systems");

        QByteArray bytes = readFile(fixturePath("nsys/training.sqlite"));
        VERIFY_CONTAINS(problemsOf(load(writeScratch("cut.sqlite", bytes.chopped(600))).profile),
                        "cut off");
        VERIFY_CONTAINS(problemsOf(loadText(bytes.replace(100, 300, QByteArray(300, 'x'))).profile),
                        "damaged");
        VERIFY_CONTAINS(problemsOf(loadText("==PROF== Connected to process 1\n").profile),
                        "there are no kernels");
    }

    void noHostNameGetsOut()
    {
        for (const char *name : {"nsys/training.sqlite", "ncu/details.csv", "ncu/raw.csv",
                                 "xprof/jax-gpu.xplane.pb"}) {
            QVERIFY(readFile(fixturePath(name)).contains("secret-host"));
            const RunViews runs = fixtureRuns({name});
            QString shown = QString::fromUtf8(
                makeReport({.runs = runs, .openRuns = runs}, {}).html([](const ChartSpec &) {
                    return QByteArray("<svg/>");
                }));
            for (const Layer &layer : runs.first().layers()) {
                shown += layer.sourceText;
                for (const Detail &detail : layer.details + runs.first().run->details)
                    shown += detail.name + detail.value;
            }
            QVERIFY2(!shown.contains("secret-host"), name);
        }
    }

    void readsReportsInAnyLocaleAndUnit()
    {
        const ProfilePtr console = loadFixture("nsys-stats/console.txt");
        QCOMPARE(rowsOf(console->runs.at(0)),
                 QStringList({"|void kernel<float, a… 3000", "|void kernel<float, a… 1000",
                              "|[CUDA memcpy Host-to-Device] 5"}));
        QCOMPARE(console->recorded.kernels, 1004);

        const RunViews runs =
            runsOf({loadFixture("nsys-stats/kernels.csv", {.settings = {{"iterations", "2"}}})});
        QCOMPARE(rowsOf(*runs.first().run),
                 QStringList({"|ampere_sgemm_64x64_nn 1500", "|void relu<float, 4>(float *) 500"}));
        VERIFY_NEAR(answerOn("kernels", runs).main().cell(0, "spread_s").value.toDouble(), 50e-6);
        QVERIFY(!findView("timeline")->fits(runs));

        const ProfilePtr oldest =
            loadText("CUDA Kernel Statistics (microseconds)\n\n"
                     "Time(%)  Total Time  Instances  Average  Minimum  Maximum  Name\n"
                     "-------  ----------  ---------  -------  -------  -------  ----\n"
                     "100.0 1,200 3 400.0 300 500 my kernel\n")
                .profile;
        QCOMPARE(rowsOf(oldest->runs.at(0)), QStringList("|my kernel 1200"));
    }

    void readsASummaryWithFewerColumns()
    {
        const ProfilePtr profile =
            loadText(" Time (%)  Total Time (ns)  Instances  Avg (ns)  Name\n"
                     "     75.0             3000          2    1500.0  gemm\n"
                     "     25.0             1000          1    1000.0  relu\n")
                .profile;
        QCOMPARE(rowsOf(profile->runs.at(0)), QStringList({"|gemm 3", "|relu 1"}));
    }

    void readsWhatASpreadsheetSaved()
    {
        const QByteArray report =
            readFile(fixturePath("nsys-stats/kernels.csv")).replace("\n", ",\n");
        QCOMPARE(rowsOf(loadText(report).profile->runs.at(0)).first(),
                 "|ampere_sgemm_64x64_nn 3000");
        const ProfilePtr page =
            loadText(
                "\"Kernel Name \",Process ID,ID,gpu__time_duration.sum\n,,,us\ngemm,41,0.0,12\n")
                .profile;
        QCOMPARE(page->format, "ncu");
        QCOMPARE(rowsOf(page->runs.at(0)), QStringList("|gemm 12"));
    }

    void aTraceReportFillsTheTimeline()
    {
        const RunView run = fixtureRuns({"nsys-stats/trace.csv"}).first();
        QCOMPARE(run.conditions[Condition::Device], "Tesla T4");
        QCOMPARE(rowsOf(*run.run).last(), "|volta_sgemm_128x64_nn 400");
        VERIFY_NEAR(run.trace()->wholeSplit->idleS(), 250e-6);
    }

    void rangesCountOnce()
    {
        const Run run = loadFixture("nsys-stats/ranges.csv")->runs.at(0);
        QCOMPARE(rowsOf(run), QStringList({"|conv1 + relu1 3000", "|fc 1000"}));
        VERIFY_NEAR(run.statedTimeS, 4.2e-3);
        VERIFY_CONTAINS(problemsOf(loadText("Time (%),Total Time (ns),Instances,Avg (ns),Min "
                                            "(ns),Style,Range\n100,5,1,5,5,PushPop,:a\n")
                                       .profile),
                        "cuda_gpu_kern_sum");
    }

    void measuredCostsStayApartFromNominalOnes()
    {
        const RunView run = fixtureRuns({"ncu/details.csv"}).first();
        const Figures plain = figuresOf(run, run.layers()[0]);
        VERIFY_NEAR(plain.measuredFlops, 1'000'001'000);
        VERIFY_NEAR(plain.intensity(), 1'000'001'000 / 2.5e6);
        QVERIFY(!plain.flops);
        // Its tensor cores were not counted.
        const Figures tensor = figuresOf(run, run.layers()[1]);
        QVERIFY(!tensor.measuredFlops);
        VERIFY_NEAR(tensor.measuredBytes, 8e9 * 1.25e-3);
    }

    void aShortenedKernelKeepsItsName()
    {
        QCOMPARE(shortened("void cudnn::ops::transpose(int, const float *, float *)", 20),
                 "transpose");
    }

    void theRawPageGivesARoofline()
    {
        RunViews runs = fixtureRuns({"ncu/raw.csv"});
        QCOMPARE(rowsOf(*runs.first().run), QStringList("|scale_kernel 400"));
        DevicePeaks peaks;
        peaks[Peak::Fp32] = 8e12;
        peaks[Peak::Bandwidth] = 320e9;
        runs.first().peaks = std::make_shared<const DevicePeaks>(peaks);
        VERIFY_NEAR(answerOn("roofline", runs).main().cell(0, "roof_share").value.toDouble(),
                    32e6 / 320e9 / 200e-6);
    }

    void aReplayIsNotRankedAgainstATrace()
    {
        const Answer mixed =
            answerOn("diff", fixtureRuns({"ncu/details.csv", "nsys-stats/kernels.csv"}));
        VERIFY_CONTAINS(QString(toJson(mixed.main().toRecord())), R"("comparable": false)");
        const QByteArray before = readFile(fixturePath("nsys-stats/kernels.csv"));
        const RunViews runs =
            runsOf({load(writeScratch("a.csv", before)).profile,
                    load(writeScratch("b.csv", QByteArray(before).replace("3000.000", "5000.000")))
                        .profile});
        VERIFY_CONTAINS(answerOn("diff", runs).main().caption().headline, "+50.0%");
    }
};

QTEST_GUILESS_MAIN(TestNsight)
#include "tst_nsight.moc"
