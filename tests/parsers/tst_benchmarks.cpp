// Logs of benchmarks, which time a whole network, and ncu's console text.

#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QString conditionsOf(const Run &run)
{
    QStringList parts;
    for (const Condition condition :
         {Condition::Device, Condition::Model, Condition::Precision, Condition::Batch})
        parts += run.conditions[condition];
    return (parts << run.variant).join(u'|');
}

QStringList conditionsOf(const QByteArray &text)
{
    QStringList all;
    const ProfilePtr profile = loadText(text).profile;
    for (const Run &run : profile->runs)
        all += conditionsOf(run);
    return all;
}

QByteArray trtexecLog(const QByteArray &flags, const QByteArray &options = {})
{
    return "&&&& RUNNING TensorRT.trtexec # trtexec " + flags + '\n' + options
           + "[I] GPU Compute Time: min = 1 ms, max = 3 ms, mean = 2 ms\n&&&& PASSED "
             "TensorRT.trtexec\n";
}

// Each row has a value for the column, and a test.
QByteArray llamaTable(const QByteArray &column, const QByteArrayList &rows,
                      const QByteArray &backend = "CUDA")
{
    QByteArray text = "| model | backend | " + column + " | test | t/s |\n| - | - | - | - | - |\n";
    for (const QByteArray &row : rows)
        text += "| toy 1B F16 | " + backend + " | " + row + " | 100.00 ± 1.00 |\n";
    return text;
}

} // namespace

class TestBenchmarks : public QObject
{
    Q_OBJECT

private slots:
    void eachCallOfTrtexecIsARun()
    {
        const ProfilePtr profile = loadFixture("tensorrt/without-layers.log");
        QCOMPARE(profile->runs.size(), 2);
        const Run &run = profile->runs[1];
        QCOMPARE(conditionsOf(run), "Tesla T4|toy|float16|8|");
        VERIFY_NEAR(run.stepTimeS, 4e-3);
        VERIFY_NEAR(run.percentileS(50), 3.75e-3);
        VERIFY_NEAR(run.percentileS(99), 5e-3);
        VERIFY_CONTAINS(run.notes.first(), "--dumpProfile");
    }

    void olderReleasesOfTrtexec()
    {
        const Run seven =
            loadText("&&&& RUNNING TensorRT.trtexec # trtexec --deploy=a/toy.prototxt\n"
                     "[I] Batch: 4\n[I] Host Latency\n[I] mean: 9 ms (end to end 10 ms)\n"
                     "[I] GPU Compute\n[I] mean: 2 ms\n[I] percentile: 3 ms at 99%\n")
                .profile->runs.at(0);
        QCOMPARE(conditionsOf(seven), "|toy||4|");
        VERIFY_NEAR(seven.stepTimeS, 2e-3);
        VERIFY_NEAR(seven.percentileS(99), 3e-3);
        VERIFY_CONTAINS(seven.notes.last(), "Copies");

        const Run five =
            loadText("&&&& RUNNING TensorRT.trtexec # trtexec --uff=toy.uff --batch=2 --int8\n"
                     "[I] Average over 10 runs is 1 ms (host walltime is 5 ms).\n"
                     "[I] Average over 10 runs is 2 ms (host walltime is 5 ms).\n")
                .profile->runs.at(0);
        QCOMPARE(conditionsOf(five), "|toy|int8|2|");
        VERIFY_NEAR(five.stepTimeS, 1.5e-3);
    }

    void trtexecsConditions_data()
    {
        QTest::addColumn<QByteArray>("log");
        QTest::addColumn<QString>("conditions");
        const QByteArray four = "[I] Input inference shape: x=4x3x8x8\n";
        QTest::newRow("a loaded engine")
            << trtexecLog("--loadEngine=C:\\e\\toy_int8_bs4.engine --fp16", four) << "|toy|int8|4|";
        QTest::newRow("a size like the batch")
            << trtexecLog("--onnx=efficientnet_b4.onnx", four) << "|efficientnet_b4||4|";
        QTest::newRow("explicit, yet printed as 1")
            << trtexecLog("--onnx=toy.onnx", "[I] Batch: 1\n" + four) << "|toy||4|";
        QTest::newRow("implicit") << trtexecLog(
            "--uff=toy.uff",
            "[I] Batch: 1\n[I] Created input binding for x with dimensions 3x8x8\n")
                                  << "|toy||1|";
        QTest::newRow("DLA and streams")
            << trtexecLog("--onnx=toy.onnx", "[I] DLACore: 0(With GPU fallback)\n[I] Streams: 2\n")
            << "|toy|||DLA, 2 streams";
    }

    void trtexecsConditions()
    {
        QFETCH(const QByteArray, log);
        QFETCH(const QString, conditions);
        QCOMPARE(conditionsOf(log), QStringList(conditions));
    }

    void typedCommandsPartTheOldestLogs()
    {
        const ProfilePtr profile = loadText("$ ./trtexec --onnx=toy.onnx\nAverage over 10 runs is "
                                            "4 ms (percentile time is 5).\n"
                                            "$ ./trtexec --onnx=toy.onnx --fp16\nAverage over 10 "
                                            "runs is 3 ms (percentile time is 5).\n")
                                       .profile;
        QCOMPARE(profile->runs.size(), 2);
        QCOMPARE(conditionsOf(profile->runs[1]), "|toy|float16||");
        VERIFY_NEAR(profile->runs[1].stepTimeS, 3e-3);
    }

    void trtexecsWarningsAreKept()
    {
        const QByteArray log =
            trtexecLog("--onnx=toy.onnx",
                       "[W] * GPU compute time is unstable, with coefficient of variance = 25.6%.\n"
                       "[W] * Throughput may be bound by Enqueue Time rather than GPU Compute\n");
        const QString notes = loadText(log).profile->runs.at(0).notes.join(u' ');
        VERIFY_CONTAINS(notes, "25.6% of their mean");
        VERIFY_CONTAINS(notes, "--useCudaGraph");
    }

    void anotherTableIsNoDamage()
    {
        const QByteArray table = llamaTable("ngl", {"99 | tg16"});
        QCOMPARE(loadText(table + "\n| a | b |\n| - | - |\n| 1 | 2 |\n").outcome,
                 Outcome::Complete);
        QCOMPARE(loadText(table + "| toy 1B F16 | CU").outcome, Outcome::Partial);
    }

    void aCallWithoutTimesIsCounted()
    {
        const QByteArray start = trtexecLog("--onnx=toy.onnx") + "&&&& RUNNING TensorRT.trtexec\n";
        const LoadResult failed = loadText(start + "&&&& FAILED TensorRT.trtexec\n");
        QCOMPARE(failed.outcome, Outcome::Complete);
        VERIFY_CONTAINS(problemsOf(failed.profile), ":4: a call of trtexec failed");
        QCOMPARE(loadText(start).outcome, Outcome::Partial);
    }

    void llamaBenchInEachForm_data()
    {
        QTest::addColumn<QByteArray>("text");
        const QByteArray table = readFile(fixturePath("llama-bench/table.md"));
        const QByteArray json = readFile(fixturePath("llama-bench/results.json"));
        const QByteArray csv = readFile(fixturePath("llama-bench/results.csv"));
        QTest::newRow("Markdown") << table;
        QTest::newRow("garbled sign") << QByteArray(table).replace("±", "┬▒");
        QTest::newRow("spaces in tests")
            << QByteArray(table).replace("pp", "pp ").replace("tg", "tg ");
        QTest::newRow("JSON") << json;
        QTest::newRow("JSON lines")
            << json.simplified().sliced(1).chopped(1).replace("}, {", "}\n{");
        QTest::newRow("CSV") << csv;
        QTest::newRow("grouped digits") << QByteArray(table).replace("2048.00", "2 048,00");
        QTest::newRow("from pandas") << QByteArray(csv).replace("\"512\"", "512.0");
        QTest::newRow("titles in words") << QByteArray(csv).replace("avg_ts", "Avg Ts");
        QTest::newRow("decimal commas") << QByteArray(csv).replace(',', ';').replace('.', ',');
    }

    void llamaBenchInEachForm()
    {
        QFETCH(const QByteArray, text);
        QCOMPARE(conditionsOf(text), QStringList({"Made-up GPU|toy 1B|q4_k_m|512|pp512",
                                                  "Made-up GPU|toy 1B|q4_k_m|1|tg128"}));
        const ProfilePtr profile = loadText(text).profile;
        QCOMPARE(problemsOf(profile), "");
        VERIFY_NEAR(profile->runs[0].stepTimeS, 0.25);
        VERIFY_NEAR(profile->runs[0].layers[0].spreadS, 2.5e-3);
        VERIFY_NEAR(profile->runs[1].stepTimeS, 8e-3);
        QCOMPARE(profile->runs[1].conditions[Condition::Runtime], "llama.cpp CUDA");
    }

    void whatVariesSetsRunsApartOrIsTheBatch()
    {
        QCOMPARE(
            conditionsOf(llamaTable("fa", {"0 | tg16 @ d64", "1 | tg16 @ d64", "1 | pp8+tg8"})),
            QStringList({"|toy 1B|float16|1|tg16 @ d64, fa 0", "|toy 1B|float16|1|tg16 @ d64, fa 1",
                         "|toy 1B|float16||pp8+tg8, fa 1"}));
        QCOMPARE(
            conditionsOf(llamaTable("n_ubatch", {"64 | pp256", "512 | pp256", "1024 | pp256"})),
            QStringList({"|toy 1B|float16|64|pp256", "|toy 1B|float16|256|pp256",
                         "|toy 1B|float16|256|pp256, n_ubatch 1024"}));
        QCOMPARE(conditionsOf(llamaTable("ngl", {"9 | pp1", "9 | pp2", "9 | pp4", "9 | pp4096"})),
                 QStringList({"|toy 1B|float16|1|pp", "|toy 1B|float16|2|pp",
                              "|toy 1B|float16|4|pp", "|toy 1B|float16|512|pp4096"}));
    }

    void theBackEndNamesTheDevice_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("device");
        const QByteArray two =
            "  Device 0: A, compute capability 8.6\n  Device 1: B, compute capability 8.6\n";
        const QByteArray table = llamaTable("ngl", {"99 | tg16"});
        QTest::newRow("two") << two + table << "A + B";
        QTest::newRow("two alike") << QByteArray(two).replace("B,", "A,") + table << "2× A";
        QTest::newRow("one chosen") << two + llamaTable("dev", {"CUDA1 | tg16"}) << "B";
        QTest::newRow("unused") << two + llamaTable("threads", {"8 | tg16"}, "CPU") << "";
        QTest::newRow("Vulkan") << "ggml_vulkan: 0 = Intel(R) Arc (DG2) (Mesa) | uma: 0\n" + table
                                << "Intel(R) Arc";
        QTest::newRow("AMD") << "  Device 0: AMD Radeon Graphics, gfx1151 (0x1151), VMM: no\n"
                                    + table
                             << "AMD Radeon Graphics gfx1151";
        QTest::newRow("Metal") << "ggml_metal_init: picking default device: Apple M2 Max\n" + table
                               << "Apple M2 Max";
    }

    void theBackEndNamesTheDevice()
    {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, device);
        QCOMPARE(loadText(text).profile->runs.at(0).conditions[Condition::Device], device);
    }

    void ncusConsoleText()
    {
        const ProfilePtr profile = loadFixture("ncu/console.txt");
        QCOMPARE(profile->recorded.kernels, 3);
        VERIFY_NEAR(profile->recorded.kernelTimeS, 1540e-6);
        const Layer &first = profile->runs.at(0).layers.at(0);
        QCOMPARE(first.name, "void scale<float>(float *, int)");
        VERIFY_NEAR(first.timeS, 40e-6);

        const QByteArray text = readFile(fixturePath("ncu/console.txt"));
        const LoadResult damaged =
            loadText(QByteArray(text).replace("(8, 1, 1)x(256, 1, 1), Context", "("));
        QCOMPARE(damaged.outcome, Outcome::Partial);
        VERIFY_NEAR(damaged.profile->recorded.kernelTimeS, 40e-6);
    }

    void ncusOlderTextAndItsSummaries()
    {
        const Layer older =
            loadText("  fill(int*), 2021-Mar-04 05:06:07, Context 1, Stream 7\n"
                     "    NVTX Push/Pop Stack for Thread 1:\n     <default domain>\n        "
                     "<0,outer>\n        <1,inner>\n"
                     "    ------ ------ ------\n    dram__bytes.sum   Mbyte   2,50\n"
                     "    gpu__time_duration.sum usecond 1.024,50\n    ------\n")
                .profile->runs.at(0)
                .layers.at(0);
        QCOMPARE(older.module + '/' + older.name, "inner/fill(int*)");
        VERIFY_NEAR(older.timeS, 1024.5e-6);
        VERIFY_NEAR(older.measured->bytes, 2.5e6);

        for (const QByteArray device : {", Device 0, CC 8.6", ""}) {
            const ProfilePtr summary =
                loadText("  fill(int *) (8, 1, 1)x(32, 1, 1)" + device
                         + ", Invocations 5\n"
                           "    ------\n    Duration us 1.00 4.00 2.00\n    ------\n")
                    .profile;
            QCOMPARE(summary->recorded.kernels, 5);
            VERIFY_NEAR(summary->recorded.kernelTimeS, 10e-6);
        }
    }
};

QTEST_GUILESS_MAIN(TestBenchmarks)
#include "tst_benchmarks.moc"
