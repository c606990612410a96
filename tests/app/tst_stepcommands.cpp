#include "testing.h"
#include "traces.h"

#include <QJsonArray>
#include <QXmlStreamReader>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QString traceFile(const QString &name, const QByteArrayList &events)
{
    return writeScratch(name, traceOf(events));
}

int gate(const QString &before, const QString &after, const QStringList &more = {})
{
    return runProgram(QStringList{"diff", before, after, "--fail-over", "5%"} + more).status;
}

// Kernels of 20 and 30 µs in each step, from two operators or from one graph.
QByteArrayList twoKernelSteps(bool isGraph, double length)
{
    QByteArrayList events;
    for (int step = 0; step < 3; ++step) {
        const double start = 1000 + step * length;
        const QString id = QString("'correlation': %1").arg(step + 1);
        events += range("user_annotation", QString("ProfilerStep#%1").arg(step), start, length);
        if (isGraph)
            events += {range("cuda_runtime", "cudaGraphLaunch", start + 1, 1, id),
                       range("kernel", "gemm", start + 2, 20, id, "7", "0"),
                       range("kernel", "relu", start + 22, 30, id, "7", "0")};
        else
            events << range("cpu_op", "aten::mm", start, 3)
                   << launched(step + 1, start + 1, "gemm", start + 2, 20)
                   << range("cpu_op", "aten::relu", start + 50, 3)
                   << launched(step + 11, start + 51, "relu", start + 52, 30);
    }
    return events;
}

} // namespace

class TestStepCommands : public QObject
{
    Q_OBJECT

private slots:
    void stepsPrintsTheWholeRecording()
    {
        const QJsonObject json =
            runProgram({"steps", fixturePath("pytorch/input-bound.json"), "--json"}).json();
        QCOMPARE(json["steps"].toArray().size(), 4);
        QCOMPARE(json["idle_causes"][0]["cause"], "data-loading");
        // From 1415 to 4900 µs, with three gaps of 515 µs and four of 5.
        VERIFY_NEAR(json["gpus"][0]["span_s"].toDouble(), 3485e-6);
        VERIFY_NEAR(json["gpus"][0]["idle_s"].toDouble(), 1565e-6);
        VERIFY_NEAR(json["gpus"][0]["idle_waiting_for_host_s"].toDouble(), 1545e-6);
    }

    void aFolderOfRanksIsOneJob()
    {
        QDir().mkpath(scratchPath("job"));
        for (const QString name : {"rank0-of-2.json", "rank1-of-2.json"})
            writeScratch("job/" + name, readFile(fixturePath("pytorch/" + name)));
        const QString job = scratchPath("job");
        const QJsonObject json = runProgram({"ranks", job, "--json"}).json();
        QCOMPARE(json["straggler"], 1);
        VERIFY_NEAR(json["ranks"][0]["wait_s"].toDouble(), 1500e-6);
        QCOMPARE(runProgram({"summary", job, "--json"})
                     .json()
                     .value("profiles")[1]["findings"][0]["rule"],
                 "straggler");
        QCOMPARE(gate(job, job), 0);
        QCOMPARE(runProgram({"report", job, "-o", scratchPath("job.html")}).status, 0);
        VERIFY_CONTAINS(readFile(scratchPath("job.html")), ">Ranks</h2>");
        VERIFY_CONTAINS(readFile(scratchPath("job.html")), ">Memory</h2>");
    }

    void theGateWatchesTheStepAndTheLayers()
    {
        const QString base = traceFile("base.json", stepsOf({100, 100, 100}, 50));
        const QString waiting = traceFile("waiting.json", stepsOf({125, 125, 125}, 50));
        const QString slower = traceFile("slower.json", stepsOf({100, 100, 100}, 60));
        QCOMPARE(gate(base, waiting), 3);
        QCOMPARE(gate(waiting, base), 0);
        QCOMPARE(gate(base, waiting, {"--gate", "layers"}), 0);
        QCOMPARE(gate(base, slower), 3);
        QCOMPARE(gate(base, slower, {"--gate", "step"}), 0);
        QCOMPARE(gate(base, slower, {"--gate", "both"}), 2);
        const QString sheet = fixturePath("tensorrt/half.profile.json");
        QCOMPARE(gate(sheet, sheet, {"--gate", "step"}), 1);
        // A baseline that was stored as CSV has the step too.
        QCOMPARE(gate(writeScratch("base.csv", runProgram({"layers", base, "--csv"}).out.toUtf8()),
                      waiting),
                 3);

        const QJsonObject json = runProgram({"diff", base, waiting, "--json"}).json();
        VERIFY_NEAR(json["old_step_time_s"].toDouble(), 100e-6);
        VERIFY_NEAR(json["new_step_time_s"].toDouble(), 125e-6);
        VERIFY_NEAR(json["new_time_s"].toDouble(), 50e-6);
        VERIFY_CONTAINS(json["headline"].toString(),
                        "(+25.0%); the GPU’s idle time changed most (+25.00 µs)");
    }

    void graphsAreComparedByTheirKernels()
    {
        const QString eager = traceFile("eager.json", twoKernelSteps(false, 100));
        const QString graph = traceFile("graph.json", twoKernelSteps(true, 55));
        QCOMPARE(gate(eager, graph), 0);
        QCOMPARE(gate(graph, eager), 3);
        const QJsonArray rows =
            runProgram({"diff", eager, graph, "--json"}).json().value("layers").toArray();
        QCOMPARE(rows.size(), 2);
        QCOMPARE(rows[0]["change_s"], 0);
        QCOMPARE(runProgram({"diff", eager, graph, "--group-by", "none", "--json"})
                     .json()
                     .value("layers")
                     .toArray()
                     .size(),
                 4);
    }

    void diffGroupsAndFilters()
    {
        const QString before =
            writeScratch("before.csv", "name,type,ms\na,conv,1\nb,conv,2\nc,relu,4\n");
        const QString after =
            writeScratch("after.csv", "name,type,ms\na,conv,2\nb,conv,4\nc,relu,4\n");
        const auto rows = [&](const QStringList &flags) {
            return runProgram(
                       QStringList{"diff", before, after, "--csv", "--columns", "name,change_s"}
                       + flags)
                .out;
        };
        QCOMPARE(rows({"--group-by", "type"}), "name,change_s\nconv,0.003\nrelu,0\n");
        QCOMPARE(rows({"--filter", "conv"}), "name,change_s\nb,0.002\na,0.001\n");
        QCOMPARE(runProgram({"diff", before, after, "--group-by", "kernel"}).status, 2);
    }

    void aSettingCanBeForOneFile()
    {
        const auto calls = [](int count) {
            QByteArrayList events;
            for (int call = 0; call < count; ++call)
                events += range("cpu_op", "aten::mm", 100 * call, 10);
            return events;
        };
        const QString two = traceFile("two.json", calls(2));
        const QString five = traceFile("five.json", calls(5));
        const QJsonObject json = runProgram({"diff", two, five, "--json", "--set",
                                             "five.json:iterations=5", "--set", "iterations=2"})
                                     .json();
        VERIFY_NEAR(json["old_time_s"].toDouble(), 10e-6);
        VERIFY_NEAR(json["new_time_s"].toDouble(), 10e-6);
        QCOMPARE(gate(two, five, {"--set", two + ":iterations=2", "--set", five + ":iterations=5"}),
                 0);
        QCOMPARE(gate(two, five, {"--set", "six.json:iterations=6"}), 2);
    }

    void scalingLeadsWithTheStepAndKeepsItsKeys()
    {
        // By its layers batch 1 has the higher throughput, and by its steps batch 2.
        const QJsonObject json =
            runProgram({"scaling", traceFile("b1.json", stepsOf({100, 100, 100}, 20)),
                        traceFile("b2.json", stepsOf({110, 110, 110}, 50)), "--set",
                        "b1.json:batch=1", "--set", "b2.json:batch=2", "--json"})
                .json();
        const QJsonValue series = json["series"][0];
        QCOMPARE(series["best_batch"], 1);
        QCOMPARE(series["step_best_batch"], 2);
        VERIFY_NEAR(series["points"][1]["time_s"].toDouble(), 50e-6);
        VERIFY_NEAR(series["points"][1]["step_time_s"].toDouble(), 110e-6);
        VERIFY_CONTAINS(json["headline"].toString(),
                        "Batch 2 has the highest throughput: 110.0 µs a step (layers: 50.00 µs)");
    }

    void theTimelineExportsItsNamesAsText()
    {
        const QString trace = traceFile("markup.json", {range("cpu_op", "<b>&op", 0, 100),
                                                        range("cpu_op", "aten::late", 900, 100)});
        const auto textOf = [&](const QStringList &flags) {
            const QString path = scratchPath("timeline.svg");
            runProgram(QStringList{"chart", "timeline", trace, "-o", path} + flags);
            QXmlStreamReader reader(readFile(path));
            reader.readNextStartElement();
            const QString text = reader.readElementText(QXmlStreamReader::IncludeChildElements);
            return reader.hasError() ? reader.errorString() : text;
        };
        VERIFY_CONTAINS(textOf({}), "<b>&op");
        VERIFY_CONTAINS(textOf({"--start", "0.5ms"}), "aten::late");
        QVERIFY(!textOf({"--start", "0.5ms"}).contains("&op"));
        QCOMPARE(runProgram({"timeline", trace, "--start", "2ms"}).status, 2);
        QCOMPARE(runProgram({"timeline", trace, "--start", "0ms"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(TestStepCommands)
#include "tst_stepcommands.moc"
#include <QDir>
