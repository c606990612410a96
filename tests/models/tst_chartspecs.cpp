// What the views' charts and sentences say, before anything is drawn.

#include "testing.h"
#include "view.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

Answer answerOf(const QString &view, const RunViews &runs, const QVariantMap &options = {},
                RunId baseline = RunId::None)
{
    return findView(view)->answer(
        {.runs = runs, .openRuns = runs, .baseline = baseline, .current = runs.first()}, options);
}

QStringList labelsOf(const ChartSeries &series)
{
    QStringList labels;
    for (const ChartPoint &point : series.points)
        labels += point.label;
    return labels;
}

// On the two layers that all have, B takes 2 + 8 ms, A 4 + 16 and C 10 + 40. Only C lacks the
// third.
RunViews threeDevices()
{
    return sheetRuns("name,device,ms\nx,A,4\ny,A,16\nz,A,1\nx,B,2\ny,B,8\nz,B,1\nx,C,10\ny,C,40\n");
}

// 4 ms, and 1 ms for each sample.
RunViews linearSweep()
{
    return sheetRuns("name,batch,ms\na,1,5\na,4,8\na,16,20\n");
}

} // namespace

class TestChartSpecs : public QObject
{
    Q_OBJECT

private slots:
    void compareOpensOnRankedTotals()
    {
        const RunViews runs = threeDevices();
        const Answer answer = answerOf("compare", runs);
        const ChartSpec chart = answer.chart();
        QCOMPARE(chart.caption.headline, "B is 2.0× as fast as A on the 2 layers that all three "
                                         "share (by total time; 2.0× by geometric mean).");
        QCOMPARE(chart.y.categories, QStringList({"B", "A", "C"}));
        QCOMPARE(labelsOf(chart.series[0]),
                 QStringList(
                     {"10.00 ms · baseline", "20.00 ms · 2.0× slower", "50.00 ms · 5.0× slower"}));
        QVERIFY(!chart.x.isLogarithmic());
        QCOMPARE(chart.caption.notices.first(),
                 "C narrows the comparison: the others share 3 layers.");
        QCOMPARE(answer.remedies.value(0).text, "Drop C");
        VERIFY_CONTAINS(
            answerOf("compare", runs, answer.remedies[0].state).main().caption().headline,
            "the layers add up to 11.00 ms against 21.00 ms");

        QCOMPARE(labelsOf(answerOf("compare", runs, {}, runs[0].id).chart().series[0]),
                 QStringList(
                     {"10.00 ms · 2.0× as fast", "20.00 ms · baseline", "50.00 ms · 2.5× slower"}));
    }

    void compareCallsATieATie()
    {
        const RunViews runs = sheetRuns("name,device,ms\nx,A,100\nx,B,101\n");
        QCOMPARE(answerOf("compare", runs).main().caption().headline,
                 "A and B are within 2% of each other on this network: it takes 100.0 ms against "
                 "101.0 ms.");
        QCOMPARE(answerOf("compare", sheetRuns("name,device,ms\nx,A,100\nx,B,101\ny,B,20\n"))
                     .main()
                     .caption()
                     .headline,
                 "A and B are within 2% of each other on the 1 layer that both share.");
    }

    void compareSaysWhenTheAggregatesDisagree()
    {
        // B's ratios are 1/8 and 2, so their geometric mean is 1/2. Its total is 201 against 108.
        const RunViews runs = sheetRuns("name,device,ms\nx,A,8\ny,A,100\nx,B,1\ny,B,200\nz,B,50\n");
        QCOMPARE(answerOf("compare", runs).main().caption().headline,
                 "B is 2.0× as fast as A on the 2 layers that both share, by geometric mean; but "
                 "by total time A is 1.9× as fast.");
    }

    void runsThatCannotBeRankedGetNoFactor()
    {
        const ChartSpec chart =
            answerOf("compare", sheetRuns("name,device,pass,ms\nx,A,training,3\nx,B,inference,1\n"))
                .chart();
        QCOMPARE(labelsOf(chart.series[0]), QStringList({"3.000 ms", "1.000 ms"}));
    }

    void workPerDollarAndPerJoule()
    {
        RunViews runs = threeDevices();
        runs[0].costs = {100, 50};
        runs[1].costs = {800, 20};
        const ChartSpec perDollar =
            answerOf("compare", runs, {{"rank_by", "work-per-dollar"}}).chart();
        QCOMPARE(labelsOf(perDollar.series[0]),
                 QStringList({"0.5000 · baseline", "0.1250 · 4.0× less"}));
        VERIFY_CONTAINS(perDollar.caption.headline, "A does 4.0× as much work per dollar as B");
        VERIFY_CONTAINS(perDollar.caption.notices.first(), "No price was entered for C.");
        QCOMPARE(
            labelsOf(answerOf("compare", runs, {{"rank_by", "work-per-joule"}}).chart().series[0]),
            QStringList({"5.000 · baseline", "1.000 · 5.0× less"}));
    }

    void workloadsAreDotsInTheChosenOrder()
    {
        const RunViews runs =
            sheetRuns("name,device,ms\nb,A,1\nc,A,9\na,A,4\nb,B,7\nc,B,18\na,B,12\n");
        for (const auto &[order, names] :
             {std::pair("time", "c a b"), {"gap", "b a c"}, {"name", "a b c"}}) {
            const ChartSpec chart =
                answerOf("compare", runs, {{"chart", "bars"}, {"order", order}}).chart();
            QCOMPARE(chart.y.categories.join(u' '), names);
            QVERIFY(chart.x.isLogarithmic() && chart.series[0].style == ChartSeries::Points);
        }
    }

    void scalingMarksTheBestTheFittedAndTheRest()
    {
        using enum ChartPoint::Accent;
        const ChartSpec chart =
            answerOf("scaling", linearSweep(),
                     {{"budget_ms", 13.5}, {"metric", "throughput-latency"}, {"axes", "linear"}})
                .chart();
        VERIFY_CONTAINS(chart.caption.headline, "Batch 9 should fit too (estimated: 13.00 ms)");
        const QList<ChartPoint> &points = chart.series[0].points;
        QCOMPARE(labelsOf(chart.series[0]), QStringList({"1", "best: 4", "16"}));
        QVERIFY(points[0].accent == None && points[1].accent == Best
                && points[2].accent == SetAside);
        VERIFY_NEAR(points[1].x, 0.008);
        VERIFY_NEAR(points[1].y, 500);
        QCOMPARE(labelsOf(chart.series[1]), QStringList{"9 (estimated)"});
        VERIFY_NEAR(chart.series[2].points.last().x, 0.0135);
        QVERIFY(!chart.x.isLogarithmic());
    }

    void fittedBatchStaysWithinTheEvidence()
    {
        const Curve curve = {{1, 0.005}, {4, 0.008}, {16, 0.020}};
        QCOMPARE(bestFittedBatch(curve, {0.004, 0.001}, 0.014), 10);
        QCOMPARE(bestFittedBatch(curve, {0.004, 0.001}, 1), 16);
        QCOMPARE(bestFittedBatch(curve, {0.004, 0.0005}, 0.019), 15);
        QVERIFY(!bestFittedBatch(curve, {0.004, 0.001}, 0.0045));
        QVERIFY(!bestFittedBatch(curve, {-0.001, 0.001}, 0.014));
    }

    void layersPickTheGroupingThatSaysMost()
    {
        const auto firstRow = [](const QByteArray &rows) {
            return answerOf("layers", sheetRuns("name,type,ms,workload,workload_batch\n" + rows))
                .main()
                .index(0, 0)
                .data()
                .toString();
        };
        const QByteArray repeated =
            QByteArray("a,mm,1,dense in=8 out=5,1\n").repeated(30) + "b,relu,2,,\n";
        QCOMPARE(firstRow(repeated + "top,mm,99,,\n"), "top");
        QCOMPARE(firstRow(repeated), "dense 8 → 5");
        QCOMPARE(firstRow(QByteArray("a,mm,1,,\n").repeated(30) + "b,relu,2,,\n"), "mm");
    }

    void chartNamesItsLayersAndWhatItLeavesOut()
    {
        const ChartSpec chart =
            answerOf("layers", sheetRuns("name,type,ms,workload,workload_batch\n0,Conv2d,,,\n1,"
                                         "Linear,,dense in=8 out=4,1\n"))
                .chart();
        QCOMPARE(chart.y.categories, QStringList{"1 Linear · 8 → 4"});
        QCOMPARE(chart.caption.notices.last(),
                 "The chart leaves out 1 layer whose FLOPs are unknown (Conv2d).");
    }

    void poorCoverageIsNoTime()
    {
        // The narrow device has only the first of the three convolutions.
        const RunViews runs =
            fixtureRuns({"deeppool/three-batches.txt", "autotvm/three-devices.log"});
        const Answer answer = answerOf("estimate", runs);
        const TableModel &totals = *answer.table("totals")->model;
        QCOMPARE(totals.index(2, totals.columnOf("time_s")).data(), "too little covered");
        QCOMPARE(labelsOf(answer.chart().series.last()),
                 QStringList({"5.000 ms", "34.00 ms", "too little covered"}));
    }

    void failedTrialsAreDrawn()
    {
        const RunViews runs = fixtureRuns({"autotvm/three-devices.log"});
        const ChartSeries failed = answerOf("tuning", runs.sliced(1)).chart().series.last();
        QVERIFY(failed.style == ChartSeries::Crosses);
        QCOMPARE(failed.points.size(), 1);
        QCOMPARE(failed.points[0].x, 1);
    }
};

QTEST_GUILESS_MAIN(TestChartSpecs)
#include "tst_chartspecs.moc"
