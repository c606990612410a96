#include "figures.h"
#include "scaling.h"
#include "summarymodel.h"
#include "testing.h"
#include "traces.h"

#include <QJsonDocument>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const Layer &named(const Run &run, const char *name)
{
    const auto found = std::ranges::find(run.layers, QString(name), &Layer::name);
    if (found == run.layers.end())
        qFatal("no layer is named %s", name);
    return *found;
}

QString recordingPath(const QString &name)
{
    return fixturePath((name.contains("training") ? "pytorch/" : "../../resources/samples/") + name
                       + ".json.gz");
}

} // namespace

class TestPyTorch : public QObject
{
    Q_OBJECT

private slots:
    void gpuKeepsItsNameUnderAnotherNumber()
    {
        const QByteArray trace = traceOf(stepsOf({100}, 10), "AMD Instinct MI300X")
                                     .replace("\"device\": 0", "\"device\": 2");
        QCOMPARE(loadText(trace).profile->runs.at(0).conditions[Condition::Device],
                 "AMD Instinct MI300X");
        const QByteArray mixed =
            QByteArray(trace).replace("[{\"id\": 0,", R"([{"id": 1, "name": "other"}, {"id": 0,)");
        QCOMPARE(loadText(mixed).profile->runs.at(0).conditions[Condition::Device], "");
    }

    void tableKeepsTheKernelsOfGraphReplays()
    {
        const QByteArray table =
            "Name  Self CPU %  Self CPU  CPU total %  CPU total  CPU time avg  Self CUDA  Self "
            "CUDA %  CUDA total  CUDA time avg  # of Calls\n"
            "my_range  0.00%  0.000us  0.00%  0.000us  0.000us  98.000ms  98.00%  98.000ms  "
            "1.000ms  1\n"
            "fused_block  0.00%  0.000us  0.00%  0.000us  0.000us  70.000ms  70.00%  70.000ms  "
            "1.000ms  1\n"
            "sgemm  0.00%  0.000us  0.00%  0.000us  0.000us  28.000ms  28.00%  28.000ms  1.000ms  "
            "1\n"
            "cuLaunchKernelEx  1.00%  1.000us  1.00%  1.000us  1.000us  28.000ms  28.00%  28.000ms "
            " 1.000ms  1\n"
            "aten::mm  1.00%  1.000us  1.00%  1.000us  1.000us  4.000ms  4.00%  4.000ms  1.000ms  "
            "1\n"
            "Self CPU time total: 100.000us\nSelf CUDA time total: 100.000ms\n";
        const RunView run = sheetRuns(table).first();
        QCOMPARE(run.layers().size(), 2);
        QCOMPARE(run.layers()[0].name, "fused_block");
        VERIFY_NEAR(run.layers()[1].timeS, 0.028);
    }
    void agreesWithKeyAverages()
    {
        const QJsonObject all =
            QJsonDocument::fromJson(readFile(fixturePath("reference/key-averages.json"))).object();
        QCOMPARE(all.size(), 4);
        for (const QString &name : all.keys()) {
            const Run run = load(recordingPath(name)).profile->runs.at(0);
            // These are never nested in another operator, so all their calls are layers.
            QStringList types = {"aten::conv2d", "aten::batch_norm", "aten::max_pool2d",
                                 "aten::linear", "aten::relu"};
            if (name.contains("training"))
                types += "aten::convolution_backward";
            for (const QString &type : std::as_const(types)) {
                double microseconds = 0;
                double calls = 0;
                for (const Layer &layer : run.layers) {
                    microseconds += layer.type == type ? *layer.timeS * 1e6 * *layer.samples : 0;
                    calls += layer.type == type ? *layer.calls * *layer.samples : 0;
                }
                VERIFY_NEAR(microseconds, all[name][type]["total_us"].toDouble());
                VERIFY_NEAR(calls, all[name][type]["calls"].toDouble());
            }
            VERIFY_NEAR(*run.statedTimeS * 4e6, all[name]["ProfilerStep*"]["total_us"].toDouble());
        }
    }

    void filesOfOneModelFormASeries()
    {
        QList<ProfilePtr> profiles;
        for (const char *name :
             {"smallnet-batch16", "smallnet-training4", "smallnet-batch1", "smallnet-batch4"})
            profiles += load(recordingPath(name)).profile;
        const QList<Series> series = findSeries(runsOf(profiles));
        QCOMPARE(series.size(), 1);
        QCOMPARE(series[0].label, "smallnet-batch*.json.gz");
        QCOMPARE(series[0].runs.size(), 3);
        VERIFY_NEAR(totalOf(series[0].runs[1]).matrixFlops,
                    4 * 2.0 * (48 * 48 * 432 + 24 * 24 * 144 + 12 * 12 * 4608 + 320));
    }

    void runConditions()
    {
        const ProfilePtr profile = loadFixture("pytorch/gpu-training.json");
        QCOMPARE(profile->recorded.steps, 3);
        QCOMPARE(profile->recorded.kernels, 17);
        const RunView run = runsOf({profile}).first();
        QCOMPARE(run.label, "Toy GPU, batch 2, rank 3");
        QCOMPARE(run.conditions[Condition::Pass], trainingPass);
        QCOMPARE(run.conditions[Condition::Clock], deviceClock);
        // Two steps; the empty third one and the kernel from before the recording are left out.
        VERIFY_NEAR(totalTime(run), (40 + 4 + 6 + 7 + 50 + 100) * 1e-6);
        QVERIFY(!run.run->statedTimeS);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "1 GPU operation (500.0 µs)");
        QVERIFY(!toJson(SummaryModel(profile, {run}).toRecord()).contains("private"));
    }

    void kernelsGoToTheOperatorThatLaunchedThem()
    {
        const Run run = loadFixture("pytorch/gpu-training.json")->runs.at(0);
        const Layer &convolution = named(run, "Conv2d_0 aten::conv2d");
        VERIFY_NEAR(convolution.timeS, 40e-6);
        VERIFY_NEAR(convolution.spreadS, std::sqrt(200) * 1e-6);
        QCOMPARE(convolution.details[0].value, "conv");
        QCOMPARE(convolution.module, "forward/Conv2d_0");
        QCOMPARE(convolution.place.line, 9);
        QCOMPARE(geometryOf(convolution),
                 "conv in=3x8x8 out=4x4x4 kernel=3x3 stride=2x2 pad=1x1x1x1 dilation=1x1");
        QCOMPARE(convolution.workload->dataType, "float16");
        // The kernel's external id is that of the first, but the second launched it.
        QCOMPARE(named(run, "aten::relu #1").timeS, 0);
        VERIFY_NEAR(named(run, "aten::relu #2").timeS, 4e-6);
    }

    void otherWorkIsKeptApart()
    {
        const RunView view = fixtureRuns({"pytorch/gpu-training.json"}).first();
        const Run &run = *view.run;
        QCOMPARE(named(run, "fused").role, Role::Generated);
        VERIFY_NEAR(named(run, "fused").calls, 2);
        QCOMPARE(named(run, "stray").module, "unattributed");
        QCOMPARE(named(run, "c10d::allreduce_").role, Role::Collective);
        QCOMPARE(named(run, "aten::mm").module, "backward/MmBackward0");
        const Figures backward = figuresOf(view, named(run, "aten::mm"));
        QVERIFY(!backward.flops);
        VERIFY_NEAR(backward.flopsPerSecond(), 2 * 2 * 8 * 5 / 50e-6);
    }

    void oldCategoriesAndThreadsAsText()
    {
        const Run run =
            loadEvents({range("Operator", "ProfilerStep#1", 0, 100, {}, "\"5\""),
                        range("Operator", "aten::conv2d", 10, 20,
                              "'Input dims': [[8,3,9,9],[4,3,3,3],[]], 'Input type': []", "\"5\""),
                        range("Runtime", "cudaLaunchKernel", 12, 1, "'correlation': 3", "5"),
                        range("Kernel", "k", 500, 9, "'correlation': 3", "\"stream 7\"")})
                .profile->runs.at(0);
        QCOMPARE(run.layers.size(), 1U);
        VERIFY_NEAR(run.layers[0].timeS, 9e-6);
        QCOMPARE(run.conditions.batch(), 8);
        // The stride was not recorded, so the output is not known.
        QCOMPARE(geometryOf(run.layers[0]), "conv in=3x9x9 out=4x?x? kernel=3x3");
    }

    void externalIdServesOnlyWithoutALaunch()
    {
        const Run run =
            loadEvents({range("cpu_op", "aten::linear", 0, 20, "'External id': 1"),
                        range("cpu_op", "aten::addmm", 5, 10, "'External id': 2"),
                        range("kernel", "linked", 50, 9, "'correlation': 7, 'External id': 2"),
                        range("kernel", "echo", 60, 4, "'correlation': 1, 'External id': 1"),
                        range("kernel", "lost", 0, 0)})
                .profile->runs.at(0);
        VERIFY_NEAR(named(run, "aten::linear").timeS, 9e-6);
        QCOMPARE(named(run, "echo").role, Role::Unattributed);
    }

    void kernelsWithoutAnyOperator()
    {
        const Run run = loadEvents({range("kernel", "a", 1, 2), range("kernel", "a", 2, 3),
                                    range("gpu_memcpy", "copy", 9, 1)})
                            .profile->runs.at(0);
        VERIFY_NEAR(named(run, "a").timeS, 5e-6);
        QCOMPARE(run.layers.size(), 2U);
    }

    void userSuppliesTheIterations()
    {
        QByteArrayList events;
        for (int call = 0; call < 4; ++call)
            events += range("cpu_op", "aten::mm", 100 * call, call % 2 == 0 ? 10 : 30);
        QCOMPARE(loadEvents(events).profile->runs.at(0).layers.size(), 4U);
        const Run run = loadEvents(events, {.settings = {{"iterations", "2"}}}).profile->runs.at(0);
        QCOMPARE(run.layers.size(), 2U);
        VERIFY_NEAR(run.layers[1].timeS, 30e-6);
        QCOMPARE(run.conditions[Condition::Clock], hostClock);
    }

    void workloads_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("geometry");
        const auto row = [](const char *name, const QString &shapes, const QString &values,
                            const QString &geometry) {
            QTest::newRow(name) << QString(name)
                                << "'Input Dims': [" + shapes + "], 'Concrete Inputs': [" + values
                                       + ']'
                                << geometry;
        };
        row("cudnn_convolution", "[1,3,8,8],[4,3,3,3]", "'','','[1, 1]','[2, 2]','[1, 1]','1'",
            "conv in=3x8x8 out=4x4x4 kernel=3x3 stride=2x2 pad=1x1x1x1 dilation=1x1");
        row("convolution", "[1,4,5,5],[4,3,2,2]",
            "'','','','[2, 2]','[0, 0]','[1, 1]','True','[0, 0]','1'",
            "conv_transpose in=4x5x5 out=3x10x10 kernel=2x2 stride=2x2 pad=0x0x0x0 dilation=1x1");
        row("linear", "[2,7,8],[5,8]", "", "dense in=8 out=5");
        row("bmm", "[2,3,4],[2,4,5]", "", "batch_matmul in=3x4 out=3x5");
        row("_flash_attention_forward", "[1,16,2,8],[1,32,2,8],[1,32,2,8]", "",
            "attention in=2x16x8 out=2x16x8 kernel=32");
        row("max_pool2d", "[1,3,8,8]", "'','[2]','[]','[0, 0]','[1, 1]','False'",
            "max_pool in=3x8x8 out=3x4x4 kernel=2x2 stride=2x2 pad=0x0x0x0 dilation=1x1");
    }

    void workloads()
    {
        QFETCH(QString, name);
        QFETCH(QString, arguments);
        QFETCH(QString, geometry);
        QCOMPARE(geometryOf(loadEvents({range("cpu_op", "aten::" + name, 0, 1, arguments)})
                                .profile->runs.at(0)
                                .layers.at(0)),
                 geometry);
    }

    void invalidJsonIsRepairedOrSkipped()
    {
        const QByteArray good = range("cpu_op", "aten::relu", 100, 5);
        const QByteArrayList repairable = {
            range("cpu_op", "my::a\\net\\unit", 0, 1),
            range("cpu_op", "my::f(\"x\", \"y\")\n", 10, 1),
            range("cpu_op", "my::?", 20, 1, "'value': N/A, 'other': nan").replace('?', '\xb5'),
            good};
        for (const qsizetype chunk : {16, 200, 100000}) {
            const LoadResult repaired = loadEvents(repairable, {.chunkBytes = chunk});
            QCOMPARE(repaired.outcome, Outcome::Complete);
            QCOMPARE(repaired.profile->runs[0].layers[0].name, "my::a\\net\\unit");
            QCOMPARE(repaired.profile->runs[0].layers[2].name, "my::µ");
            QCOMPARE(repaired.profile->runs[0].layers.size(), 4U);

            const LoadResult skipped = loadEvents(
                {range("cpu_op", "aten::add", 0, 1), "{\"ph\": \"X\", \"args\": {: 1 2}", good},
                {.chunkBytes = chunk});
            VERIFY_CONTAINS(problemsOf(skipped.profile), ":3: invalid JSON; event skipped");
            QCOMPARE(skipped.profile->runs[0].layers.size(), 2U);
        }
    }

    void cutTraceIsPartial()
    {
        const QByteArray trace = readFile(fixturePath("pytorch/gpu-training.json"));
        QCOMPARE(loadText(trace.first(trace.lastIndexOf("},\n") + 1)).outcome, Outcome::Partial);
    }

    void stepsWhoseKernelsAreCutOffDoNotCount()
    {
        QByteArrayList events;
        for (const int step : {1, 2, 3})
            events << range("user_annotation", QString("ProfilerStep#%1").arg(step), 100 * step, 50)
                   << range("cpu_op", "aten::relu", 100 * step + 1, 10);
        for (const int step : {1, 2}) {
            const QString id = QString("'correlation': %1").arg(step);
            events << range("cuda_runtime", "cudaLaunchKernel", 100 * step + 2, 1, id)
                   << range("kernel", "relu", 100 * step + 5, 30, id, "7");
        }
        const Run run = loadText("{\"schemaVersion\": 1, \"traceEvents\": [\n" + events.join(",\n"))
                            .profile->runs.at(0);
        VERIFY_NEAR(named(run, "aten::relu").timeS, 30e-6);
        VERIFY_CONTAINS(run.notes.join(u' '), "1 empty or unfinished step");
    }

    void olderExporter()
    {
        const RunView run = fixtureRuns({"pytorch/older-exporter.json"}).first();
        QCOMPARE(run.layers().size(), 2U);
        VERIFY_NEAR(totalTime(run), 35e-6);
    }

    void tableCountsGpuTimeOnce()
    {
        const Run run = loadFixture("pytorch-table/gpu.txt")->runs.at(0);
        QCOMPARE(run.layers.size(), 1U);
        VERIFY_NEAR(run.layers[0].timeS, 0.003);
        VERIFY_NEAR(run.statedTimeS, 0.004);
        QCOMPARE(run.conditions[Condition::Clock], deviceClock);
    }

    void summaryWithoutStepsNamesTheLargestRow()
    {
        const RunViews runs = sheetRuns("name,ms\nsmall,1\nlarge,3\n");
        VERIFY_CONTAINS(SummaryModel(runs[0].profile, runs).caption().headline,
                        "The layers add up to 4.000 ms; “large” takes the most, 75.0%.");
    }

    void tableWithCollapsedSpacesMemoryAndShapes()
    {
        const Run run = loadText("Name Self CPU % Self CPU CPU total % CPU total CPU time avg CPU "
                                 "Mem Self CPU Mem # of Calls Input Shapes\n"
                                 "my range 50.00% 1.500s NaN 2.000s 1.000s -16 b 1.00 Kb 2 [[1, "
                                 "2], []]\nSelf CPU time total: 3.000s\n")
                            .profile->runs.at(0);
        QCOMPARE(run.layers[0].name, "my range [[1, 2], []]");
        VERIFY_NEAR(run.layers[0].timeS, 1.5);
        VERIFY_NEAR(run.layers[0].calls, 2);
    }
};

QTEST_GUILESS_MAIN(TestPyTorch)
#include "tst_pytorch.moc"
