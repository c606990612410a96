#include "figures.h"
#include "layers/layermodel.h"
#include "tablewriter.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QByteArray exported(const RunViews &runs, GroupBy groupBy = GroupBy::None)
{
    LayerModel model(listLayers(runs, groupBy));
    return toCsv(model, allColumns(model));
}

} // namespace

class TestCsv : public QObject
{
    Q_OBJECT

private slots:
    void devicesAndBatchesMakeRuns()
    {
        const RunViews runs = fixtureRuns({"csv/own-sheet.csv"});
        QCOMPARE(runs.size(), 2);
        QCOMPARE(runs[1].label, "Board B, batch 1");
        QCOMPARE(runs[1].layers()[1].name, "head, final");
        QCOMPARE(runs[1].layers()[1].type, "dense");
        VERIFY_NEAR(totalTime(runs[1]), 0.00625);
    }

    void longSheetKeepsItsOrderUnitsAndProblems()
    {
        QByteArray sheet = "name,time (ms),device\n";
        for (int row = 1; row <= 10'000; ++row) {
            if (row == 6001)
                sheet += ",(us),\n";
            sheet += (row == 4096 ? "\"two\nlines\"" : "n" + QByteArray::number(row))
                     + (row == 3000 || row == 9000 ? ",fast," : ",2.5,")
                     + (row % 2 == 1 ? "A\n" : "B\n");
        }
        const ProfilePtr profile = loadText(sheet).profile;
        const RunViews runs = runsOf({profile});
        QCOMPARE(runs.size(), 2);
        QCOMPARE(runs[0].layers().size(), 5000U);
        QCOMPARE(runs[0].layers()[4999].name, "n9999");
        QCOMPARE(runs[1].layers()[2047].name.simplified(), "two lines");
        VERIFY_NEAR(totalTime(runs[0]), 3000 * 2.5e-3 + 2000 * 2.5e-6);
        VERIFY_NEAR(totalTime(runs[1]), 2999 * 2.5e-3 + 1999 * 2.5e-6);
        VERIFY_CONTAINS(problemsOf(profile), ":3001:");
    }

    void sheets_data()
    {
        QTest::addColumn<QByteArray>("sheet");
        // Each has two layers, of 1.5 ms and 1200 ms.
        const auto row = [](const char *name, const QByteArray &sheet) {
            QTest::newRow(name) << sheet;
        };
        row("unit in key", "name,time_ms\na,1.5\nb,1200");
        row("unit in cell", "op,duration\na,1500 µs\nb,1.2s\n");
        row("camel case", "layerName,avgTimeUs\na,1500\nb,1.2e6\n");
        row("decimal comma", "NAME;Latency [ms]\nb;1.200\na;1,5\n");
        row("thousands", "name,time (ms)\nb,\"1,200\"\na,1.5\n");
        row("spaces in number", "name\ttime ms\na\t1,5\nb\t1 200\n");
        row("title and total", "My timings\n\nname,time (ms)\na,1.5\n,\nb,1200\nTotal,1201.5\n");
        row("other figures", "layer,time %,std time (ms),mean time (ms)\na,1,9,1.5\nb,99,9,1200\n");
        row("units row", "name,time\n,(ms)\na,１.５\nb,1200\n");
        row("markdown", "| layer | time (ms) |\n|---|--:|\n| a | 1.5 |\n| b | 1200 |\n");
    }

    void sheets()
    {
        QFETCH(QByteArray, sheet);
        const ProfilePtr profile = loadText(sheet).profile;
        QCOMPARE(problemsOf(profile), "");
        QCOMPARE(profile->runs[0].layers.size(), 2U);
        VERIFY_NEAR(totalTime(runsOf({profile})[0]), 1.2015);
    }

    void ambiguityNamesTheOption()
    {
        const QByteArray noUnit = "name,time\na,2\n";
        VERIFY_CONTAINS(problemsOf(loadText(noUnit).profile), ":2: the time “2” has no unit");
        VERIFY_NEAR(loadText(noUnit, {.settings = {{"time-unit", "us"}}})
                        .profile->runs.at(0)
                        .layers[0]
                        .timeS,
                    2e-6);

        const QByteArray comma = "name;ms\na;1,234\n";
        VERIFY_CONTAINS(problemsOf(loadText(comma).profile), "--set decimal=");
        VERIFY_NEAR(loadText(comma, {.settings = {{"decimal", "point"}}})
                        .profile->runs.at(0)
                        .layers[0]
                        .timeS,
                    1.234);
    }

    void unknownTitlesCanBeMapped()
    {
        const QByteArray sheet = "Nr;Schicht;Dauer [ms]\n1;a;1,5\n";
        VERIFY_CONTAINS(problemsOf(loadText(sheet).profile), "--set name-column=");
        VERIFY_CONTAINS(problemsOf(loadText(sheet, {.settings = {{"name-column", "x"}}}).profile),
                        "one of “Nr”, “Schicht”");
        const Layer layer = loadText(sheet, {.settings = {{"name-column", "Schicht"}}})
                                .profile->runs.at(0)
                                .layers[0];
        QCOMPARE(layer.name, "a");
        VERIFY_NEAR(layer.timeS, 0.0015);
    }

    void oneOfSeveralTimesIsNamed()
    {
        const QByteArray sheet = "name,cpu time (ms),gpu time (us)\na,3,4\n";
        VERIFY_CONTAINS(sheetRuns(sheet)[0].run->notes.value(0), "“cpu time (ms)”");
        const Run run =
            loadText(sheet, {.settings = {{"time-column", "gpu time (us)"}}}).profile->runs.at(0);
        VERIFY_NEAR(run.layers[0].timeS, 4e-6);
    }

    void badRowsAreCounted()
    {
        const LoadResult result = loadText("name,ms\na,1\nb,-2\nc,1,5\nd,\n");
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(result.profile->runs[0].layers.size(), 3U);
        VERIFY_NEAR(totalTime(runsOf({result.profile})[0]), 0.001);
        VERIFY_CONTAINS(problemsOf(result.profile), ":4: the row has more cells");
    }

    void awkwardNamesSurviveTheRoundTrip()
    {
        const RunViews runs =
            sheetRuns(exported(sheetRuns("name,ms\n=1+1,1\n\"a,\"\"b\"\"\nc\",2\n\" x \",3\n")));
        QCOMPARE(runs[0].layers()[0].name, "=1+1");
        QCOMPARE(runs[0].layers()[1].name, "a,\"b\"\nc");
        QCOMPARE(runs[0].layers()[2].name, " x ");
    }

    void groupedExportKeepsTimePerCall()
    {
        const RunView run =
            sheetRuns(exported(fixtureRuns({"deeppool/three-batches.txt"}), GroupBy::Workload))[0];
        VERIFY_NEAR(run.layers()[1].calls, 2);
        VERIFY_NEAR(figuresOf(run, run.layers()[1]).flops, 102400);
    }

    void totalAddedToAnExportIsNoLayer()
    {
        const RunViews runs =
            sheetRuns(exported(sheetRuns("name,ms\na,1\nb,2\n")) + "Total,,,,,0.003\n");
        QCOMPARE(runs.size(), 1);
        QCOMPARE(runs[0].layers().size(), 2U);
    }

    void partialStaysPartial()
    {
        QCOMPARE(loadText(exported(sheetRuns("name,ms\na,1\nb,-2\n"))).outcome, Outcome::Partial);
    }
};

QTEST_GUILESS_MAIN(TestCsv)
#include "tst_csv.moc"
