#include "testing.h"

#include <QImage>
#include <QJsonArray>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString network = fixturePath("deeppool/three-batches.txt");
const QString tuningLog = fixturePath("autotvm/three-devices.log");

QJsonValue runOn(const QJsonValue &runs, const QString &device)
{
    for (const QJsonValue run : runs.toArray()) {
        if (run["device"] == device)
            return run;
    }
    return {};
}

} // namespace

class TestCommands : public QObject
{
    Q_OBJECT

private slots:
    void anOutputNeverReplacesAProfile()
    {
        const QByteArray sheet = "name,ms\na,1\n";
        const QString input = writeScratch("input.csv", sheet);
        for (const char *name : {"slip.csv", "disguised.html"}) {
            const ProgramResult result =
                runProgram({"report", "-o", writeScratch(name, sheet), input});
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.err, "would be lost");
            QCOMPARE(readFile(scratchPath(name)), sheet);
        }
        QCOMPARE(runProgram({"chart", "layers", "-o", writeScratch("disguised.svg", sheet), input})
                     .status,
                 1);
        for (int time = 0; time < 2; ++time)
            QCOMPARE(runProgram({"report", "-o", scratchPath("again.txt"), input}).status, 0);
    }

    void helpAndVersion()
    {
        VERIFY_CONTAINS(runProgram({"--help"}).out, "compare");
        VERIFY_CONTAINS(runProgram({"chart", "--help"}).out, "--budget");
        QVERIFY(runProgram({"--version"}).out.startsWith("layerscope 0."));
        VERIFY_CONTAINS(runProgram({"formats", "--json"}).out, R"("id": "deeppool")");
    }

    void withoutADisplayTheSamplesAreSummarised()
    {
        const ProgramResult result = runProgram({});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.out, "74.76 ms");
        VERIFY_CONTAINS(result.out, "layerscope chart");
    }

    void summaryHasNullForUnknown()
    {
        const QJsonValue profiles =
            runProgram({"summary", network, tuningLog, "--json"}).json().value("profiles");
        VERIFY_NEAR(profiles[0]["runs"][0]["time_s"].toDouble(), 0.006);
        QCOMPARE(profiles[0]["runs"][0]["batch"], 4);
        QCOMPARE(profiles[1]["recorded"]["trials"], 11);
        QVERIFY(profiles[1]["runs"][0]["time_s"].isNull());
    }

    void layersFromStandardInput()
    {
        const ProgramResult result =
            runProgram({"layers", "-", "--csv", "--columns", "name,time_s", "--sort", "time_s"},
                       "name,ms\na,1\nb,2\n");
        QCOMPARE(result.out, "name,time_s\nb,0.002\na,0.001\n");
    }

    void setCorrectsSomeRuns()
    {
        const QJsonValue runs =
            runProgram({"summary", tuningLog, "--set", "slow:device=Board", "--json"})
                .json()
                .value("profiles")[0]["runs"];
        QCOMPARE(runs[0]["device"], "fast");
        QCOMPARE(runs[1]["device"], "Board");
    }

    // The expected figures of the next four were worked out from the samples' original files.
    void samplesScale()
    {
        const QJsonValue series =
            runProgram({"scaling", "--samples", "--run", "A100", "--budget", "25ms", "--json"})
                .json()
                .value("series")[0];
        VERIFY_NEAR(series["fit"]["fixed_s"].toDouble(), 0.006465);
        VERIFY_NEAR(series["fit"]["per_sample_s"].toDouble(), 0.0010696);
        VERIFY_NEAR(series["points"][6]["samples_per_s"].toDouble(), 856.1);
        QCOMPARE(series["best_batch"], 16);

        // (20 - 6.465) / 1.0696 is 12.7.
        const QJsonValue tighter =
            runProgram({"scaling", "--samples", "--run", "A100", "--budget", "20ms", "--json"})
                .json()
                .value("series")[0];
        QCOMPARE(tighter["best_batch"], 8);
        QCOMPARE(tighter["best_fitted_batch"], 12);
    }

    void samplesGroup()
    {
        const QJsonValue first =
            runProgram({"layers", "--samples", "--batch", "64", "--group-by", "workload", "--json"})
                .json()
                .value("layers")[0];
        QCOMPARE(first["shapes"], "768×17×17 → 192, 1×1");
        QCOMPARE(first["count"], 12);
        VERIFY_NEAR(first["time_s"].toDouble(), 0.00726);
    }

    void samplesCompare()
    {
        const QJsonObject all =
            runProgram({"compare", "--samples", "--baseline", "1080ti", "--json"}).json();
        QCOMPARE(all["shared_workloads"], 21);
        QCOMPARE(all["limited_by"], "jetson-nano");
        VERIFY_NEAR(runOn(all["runs"], "jetson-nano")["geomean_ratio"].toDouble(), 51.77);
        VERIFY_NEAR(runOn(all["runs"], "tx2")["pairwise"]["geomean_ratio"].toDouble(), 9.496);

        const QJsonObject mixed = runProgram({"compare", "--samples", "--batch", "1", "--run",
                                              "A100", "--run", "1080ti", "--json"})
                                      .json();
        QCOMPARE(mixed["shared_workloads"], 43);
        QCOMPARE(mixed["comparable"], false);
        QVERIFY(mixed["winner"].isNull());
    }

    void samplesEstimate()
    {
        const QJsonValue estimates =
            runProgram({"estimate", "--samples", "--batch", "1", "--run", "A100", "--json"})
                .json()
                .value("estimates");
        VERIFY_NEAR(runOn(estimates, "titanx")["time_s"].toDouble(), 0.008574);
        QCOMPARE(runOn(estimates, "titanx")["layers_covered"], 94);
        QCOMPARE(runOn(estimates, "titanx")["uncovered"].toArray().size(), 13);
        QVERIFY(runOn(estimates, "jetson-nano")["time_s"].isNull());
    }

    void winogradStandsAboveTheRoof()
    {
        const QJsonObject roofline =
            runProgram({"roofline", "--samples", "--run", "1080ti", "--json"}).json();
        VERIFY_CONTAINS(roofline["notices"].toVariant().toStringList().join(u' '),
                        "16.57 TFLOP/s (146.1%): Winograd");
        const QJsonValue roofs = runProgram({"roofline", "--samples", "--run", "1080ti", "--set",
                                             "fp32_tflops=20", "--json"})
                                     .json()
                                     .value("roofs");
        VERIFY_NEAR(roofs[0]["fp32_per_s"].toDouble(), 20e12);
        VERIFY_NEAR(roofs[0]["bytes_per_s"].toDouble(), 484e9);
    }

    void tuningCountsFailures()
    {
        QCOMPARE(runProgram({"tuning", tuningLog, "--failures", "--csv", "--columns",
                             "run,error_no,trials"})
                     .out,
                 "run,error_no,trials\nslow,4,1\nnarrow,6,1\n");
    }

    void knobsOfTwoTrials()
    {
        const auto knobs = [](const QStringList &flags) {
            const ProgramResult result =
                runProgram(QStringList{"tuning", tuningLog, "--knobs", "--filter", "3x3", "--csv",
                                       "--columns", "first,second"}
                           + flags);
            return result.status == 0 ? result.out.section(u'\n', 1, 2) : result.err;
        };
        QCOMPARE(knobs({"--first", "fast", "--second", "fast"}),
                 "1.000 ms,3.000 ms\nwinograd,direct");
        QCOMPARE(knobs({"--run", "fast", "--first-trial", "1", "--second-trial", "best"}),
                 "3.000 ms,1.000 ms\ndirect,winograd");
        VERIFY_CONTAINS(knobs({"--run", "fast", "--first-trial", "99"}), "fast has only");
        VERIFY_CONTAINS(knobs({"--first-trial", "worst"}), "a positive whole number or best");
    }

    void everyKindOfChartIsDrawn_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QStringList>("texts");
        const auto row = [](const QStringList &arguments, const QStringList &texts) {
            QTest::newRow(qPrintable(arguments.join(u' '))) << arguments << texts;
        };
        row({"layers"}, {"Where the time goes: A100, toy, batch 4", "2.000 ms · 33.3%"});
        row({"layers", "--icicle", "flops"}, {"FLOPs, broken down", "All layers", "conv2d"});
        row({"scaling", "--budget", "5ms"}, {"Batch size", "best: 2", "Budget, 5 ms"});
        row({"scaling", "--stacked"}, {"by layer type", "maxPool2d"});
        row({"compare"}, {"Time per workload", "conv2d 3×10×10 → 8, 3×3", "narrow"});
        row({"compare", "--totals", "--set", "fast:name=Ours"},
            {"Ours is 2.0× as fast as slow", "10.00 ms · 10× slower"});
        row({"compare", "--scatter", "slow"}, {"Time on fast", "Time on slow", "Equal time"});
        row({"estimate"}, {"fast (3 of 4 layers", "5.000 ms", "too little covered"});
        row({"diff", "--old", "batch 2", "--new", "batch 4"}, {"More time", "maxPool2d"});
        row({"roofline"}, {"Arithmetic intensity", "A100 TF32 roof"});
        row({"tuning", "--run", "fast", "--filter", "3x3"}, {"Best so far", "takes 1.000 ms"});
    }

    void everyKindOfChartIsDrawn()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QStringList, texts);
        const QString second = arguments.first() == u"diff" ? network : tuningLog;
        const QString path = scratchPath("chart.pdf");
        QCOMPARE(
            runProgram(QStringList{"chart"} + arguments + QStringList{network, second, "-o", path})
                .status,
            0);

        const QString drawn = runShell("pdftotext -raw chart.pdf -").out.simplified();
        for (const QString &text : std::as_const(texts))
            VERIFY_CONTAINS(drawn, text);

        // Text and axes are grey, so colour below the legend is data.
        QCOMPARE(runShell("pdftoppm -r 96 -png -singlefile chart.pdf page").status, 0);
        const QImage plot = QImage(scratchPath("page.png")).copy(0, 110, 900, 450);
        int coloured = 0;
        for (int y = 0; y < plot.height(); ++y) {
            for (int x = 0; x < plot.width(); ++x)
                coloured += plot.pixelColor(x, y).hsvSaturation() > 50 ? 1 : 0;
        }
        QVERIFY2(coloured > 50, QByteArray::number(coloured));
    }

    void reportIsSelfContainedAndKeepsNamesAsText()
    {
        const QString path = scratchPath("report.html");
        const QString sheet = writeScratch(
            "<img>.csv", "name,device,ms\n<script>alert(1)</script>,</title><script>,1\n");
        QCOMPARE(runProgram({"report", network, tuningLog, sheet, "-o", path}).status, 0);
        const QString html = QString::fromUtf8(readFile(path));
        for (const char *part : {">Compare</h2>", ">Estimate</h2>", ">Scaling</h2>", "<svg",
                                 "No trial succeeded", "&lt;script&gt;alert"})
            QVERIFY2(html.contains(part), part);
        for (const QString &part : QStringList{"<script", "<img", "src=", QFileInfo(sheet).path()})
            QVERIFY2(!html.contains(part), qPrintable(part));
        QCOMPARE(html.count("href="), html.count("href=\"#"));
    }

    void chartIsWritten()
    {
        const QString path = scratchPath("chart.png");
        const ProgramResult result = runProgram(
            {"chart", "scaling", network, "-o", path, "--size", "640x400", "--scale", "1"});
        QCOMPARE(result.err, "");
        QCOMPARE(QImage(path).size(), QSize(640, 400));
    }

    void presetsHaveTheirSizes()
    {
        const QString chart = "layerscope chart compare --samples --totals ";
        QCOMPARE(runShell(chart + "--preset slide -o slide.png").err, "");
        QCOMPARE(QImage(scratchPath("slide.png")).size(), QSize(1920, 1080));
        VERIFY_CONTAINS(runShell(chart + "--size 127x63.5mm -o mm.pdf; pdfinfo mm.pdf").out,
                        "360 x 180 pts");
        VERIFY_CONTAINS(runShell(chart + "--preset column -o column.pdf; pdfinfo column.pdf").out,
                        " 252 x ");

        // At a zoom of 3, the sizes are in thirds of a point.
        const QStringList sizes =
            runShell(
                R"(pdftohtml -xml -zoom 3 -noroundcoord -stdout column.pdf | sed -nE 's/.*fontspec.* size=.([0-9]+).*/\1/p')")
                .out.split(u'\n', Qt::SkipEmptyParts);
        QVERIFY(!sizes.isEmpty());
        for (const QString &size : sizes)
            QVERIFY2(size.toInt() >= 21 && size.toInt() < 30, qPrintable(size));
    }

    void newCsvColumnsLeaveTheReleasedOnesInPlace()
    {
        QCOMPARE(runProgram({"compare", tuningLog, "--totals", "--csv"}).out.section(u'\n', 0, 0),
                 "label,device,workloads,geomean_ratio,sum_ratio,pairwise_shared_workloads,"
                 "pairwise_geomean_ratio,pairwise_sum_ratio,wins,notices,sources,shared_time_s,"
                 "price,watts,work_per_dollar,work_per_joule,step_time_s,time_s,items_per_s,spread_"
                 "s,p50_time_s,p90_time_s,p95_time_s,p99_time_s");
    }

    void failedChartLeavesTheEarlierFile()
    {
        const QString path = writeScratch("earlier.svg", "earlier");
        const ProgramResult result = runProgram({"chart", "scaling", tuningLog, "-o", path});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "two or more batch sizes");
        QCOMPARE(readFile(path), "earlier");
    }

    void exitStatus_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString cut = writeScratch("cut.log", readFile(tuningLog).chopped(20));
        const auto row = [](const QStringList &arguments, int status, const char *message) {
            QTest::addRow("%d %s", status, message) << arguments << status << QString(message);
        };
        row({"summary", cut}, 0, "cut.log:13: the file is cut off");
        row({"summary", cut, "--strict"}, 1, "cut off");
        row({"layers", network, "/missing"}, 1, "/missing: cannot open");
        row({"chart", "layers", network, "-o", "/no/folder/x.png"}, 1, "cannot write");
        row({"summary"}, 2, "no file");
        row({"sumary", network}, 2, "neither a command nor a file");
        row({"summary", network, "--frob"}, 2, "Unknown option");
        row({"summary", network, "--run", "H100"}, 2, "no run matches");
        row({"summary", network, "--set", "colour=red"}, 2, "has no key “colour”");
        row({"summary", network, "--set", "pass=maybe"}, 2, "inference or training");
        row({"summary", network, "--set", "A100:watts=many"}, 2, "a positive number");
        row({"chart", "layers", network, "--preset", "poster", "-o", "x.png"}, 2,
            "slide, column or page");
        row({"scaling", network, "--budget", "25"}, 2, "with its unit");
        row({"chart", "scaling", network, "--stacked", "--metric", "throughput", "-o", "x.png"}, 2,
            "cannot be stacked");
        row({"chart", "compare", network, tuningLog, "--scatter", "batch 4", "-o", "x.png"}, 2,
            "not among the runs");
        row({"compare", network, "--baseline", "A100"}, 2, "several runs");
        row({"chart", "layers", network, "-o", "x.gif"}, 2, ".png, .svg or .pdf");
    }

    void exitStatus()
    {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const ProgramResult result = runProgram(arguments);
        VERIFY_CONTAINS(result.err, message);
        QCOMPARE(result.status, status);
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "tst_commands.moc"
