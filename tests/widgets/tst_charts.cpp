#include "axisticks.h"
#include "chartexport.h"
#include "columnwidths.h"
#include "compare/comparecharts.h"
#include "labelplacer.h"
#include "layers/layerschart.h"
#include "pagelayout.h"
#include "scaling/scalingchart.h"
#include "testing.h"

#include <QXmlStreamReader>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QStringList labelsOf(const QList<Tick> &ticks)
{
    QStringList labels;
    for (const Tick &tick : ticks)
        labels += tick.label;
    return labels;
}

ChartSpec sheetChart(const QByteArray &csv)
{
    LayerModel model(listLayers(sheetRuns(csv)));
    return layersChart(model);
}

} // namespace

class TestCharts : public QObject
{
    Q_OBJECT

private slots:
    void ticksAreRoundAndApart()
    {
        QCOMPARE(labelsOf(axisTicks({{}, Unit::Seconds}, {0, 0.045}, 300, 100)),
                 QStringList({"0", "20 ms", "40 ms"}));
        QCOMPARE(labelsOf(axisTicks({{}, Unit::Count, ChartAxis::Log2}, {0.9, 9}, 400, 50)),
                 QStringList({"1", "2", "4", "8"}));
        QCOMPARE(labelsOf(axisTicks({{}, Unit::Seconds, ChartAxis::Log10}, {5e-5, 2e-2}, 200, 60)),
                 QStringList({"100 µs", "1 ms", "10 ms"}));
        QCOMPARE(
            labelsOf(axisTicks({{}, Unit::Seconds, ChartAxis::Log10}, {1.2e-4, 7e-3}, 200, 60)),
            QStringList({"200 µs", "1 ms", "5 ms"}));
        QCOMPARE(labelsOf(axisTicks({.categories = {"a", "b", "c", "d"}}, {-0.5, 3.5}, 40, 15)),
                 QStringList({"a", "c"}));
    }

    void layersAreLargestFirst()
    {
        const ChartSpec spec = sheetChart("name,ms\nsmall,1\nuntimed,\nlarge,3\n");
        QCOMPARE(spec.y.categories, QStringList({"large", "small"}));
        QCOMPARE(spec.series[0].points[0].label, "3.000 ms · 75.0%");
        QCOMPARE(spec.series[0].points[0].layers.layers, QList{2});
    }

    void stackedTypesReachTheTotal()
    {
        const ScalingModel model(scalingOf(fixtureRuns({"deeppool/three-batches.txt"})));
        const ChartSpec spec =
            stackedScalingChart(model, ScalingMetric::TimePerSample, RunId::None);
        VERIFY_NEAR(spec.series[0].points[2].y, 0.005 / 4);
        VERIFY_NEAR(spec.series[1].points[2].y, 0.006 / 4);
        VERIFY_NEAR(scalingChart(model, ScalingMetric::Throughput).series[0].points[1].y, 500);
    }

    void unmeasuredWorkloadsLeaveGaps()
    {
        const CompareModel model(compareRuns(fixtureRuns({"autotvm/three-devices.log"})));
        QCOMPARE(compareDotsChart(model).series[2].points.size(), 1);
        const ChartSpec scatter = compareScatterChart(model, 1);
        QCOMPARE(scatter.series[0].points.size(), 3);
        const Viewport view = fittingViewport(scatter, 1);
        QVERIFY(view.x == view.y);
        QVERIFY(view.x.lower < 0.001 && view.x.upper > 0.016 && view.x.upper < 0.1);
    }

    void imageHasItsSizeAndItsBars()
    {
        const QImage image = QImage::fromData(
            chartFile(sheetChart("name,ms\na,1\n"), {{500, 300}, 3}, ChartFormat::Png));
        QCOMPARE(image.size(), QSize(1500, 900));
        QCOMPARE(image.pixelColor(0, 0), QColor(Qt::white));
        int barPixels = 0;
        for (int y = 0; y < image.height(); ++y)
            barPixels += image.pixelColor(600, y) == QColor(0x0072B2) ? 1 : 0;
        QVERIFY(barPixels > 30);
    }

    void svgKeepsNamesAsTextAndCarriesNotices()
    {
        QXmlStreamReader svg(chartFile(sheetChart("name,device,ms\n<b>&\x01,<i>,1\nbad,<i>,-1\n"),
                                       {}, ChartFormat::Svg));
        QStringList texts;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
                texts += svg.readElementText();
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        QVERIFY(texts.contains("<b>&␁"));
        VERIFY_CONTAINS(texts.join(u' '), "partial, since some of data could not be read.");
        QVERIFY(texts.contains("Source: data"));
    }

    void pageShowsWhatWasSwitchedOn()
    {
        const ChartSpec chart = sheetChart("name,ms\na,4\nb,3\nc,2\nd,1\nbad,-1\n");
        const PageLayout layout(chart, {.rows = 2,
                                        .showsLabels = false,
                                        .showsNotices = false,
                                        .title = "Mine",
                                        .replacedTitle = chart.caption.title});
        QCOMPARE(layout.spec.caption.title, "Mine");
        QCOMPARE(layout.spec.y.categories, QStringList({"a", "b"}));
        QCOMPARE(layout.spec.caption.notices, QStringList{"Rows 1–2 of 4."});
        QCOMPARE(layout.spec.series[0].points[0].label, "");
        QCOMPARE(PageLayout(chart, {.title = "Mine", .replacedTitle = "Another chart"})
                     .spec.caption.title,
                 chart.caption.title);
    }

    void pageGrowsOrTextShrinksUntilTheRowsFit()
    {
        const ChartSpec chart = sheetChart("name,ms\n" + QByteArray("a,1\n").repeated(60));
        const PageLayout open(chart, {.size = {900, 0}, .rows = 60});
        QVERIFY(open.size.height() > 60 * 15 && open.fontPt == ChartPage().fontPt);
        const PageLayout fixed(chart, {.rows = 60});
        QVERIFY(fixed.spec.y.categories.size() == 60 && fixed.fontPt < 0.5 * ChartPage().fontPt);
        const PageLayout usual(chart, {});
        QVERIFY(usual.spec.y.categories.size() < 30 && usual.fontPt == ChartPage().fontPt);
    }

    void labelsOfCrowdedPointsNeverMeet()
    {
        const QRectF area(0, 0, 200, 100);
        LabelPlacer placer(area);
        QList<QRectF> taken;
        for (int x = 4; x < 100; x += 12)
            placer.keepFree(taken.emplace_back(x, 40, 8, 8));
        for (const QRectF &mark : QList(taken)) {
            if (const auto label = placer.besidePoint({30, 14}, mark)) {
                QVERIFY(area.contains(*label));
                QVERIFY(std::ranges::none_of(
                    taken, [&](const QRectF &other) { return other.intersects(*label); }));
                taken += *label;
            }
        }
        QVERIFY(taken.size() >= 8 + 5);
    }

    void columnsShrinkAndThenGiveWay()
    {
        const QList<ColumnNeed> needs = {
            {300, true}, {100, false, true}, {100, false, true}, {100}};
        QCOMPARE(fittedWidths(needs, 640, 100, false), QList({310, 110, 110, 110}));
        QCOMPARE(fittedWidths(needs, 450, 100, false), QList({150, 100, 100, 100}));
        QCOMPARE(fittedWidths(needs, 350, 100, false), QList({150, 100, 0, 100}));
    }

    void pdfHasThePageSize()
    {
        const QByteArray pdf =
            chartFile(sheetChart("name,ms\na,1\n"), {{800, 400}}, ChartFormat::Pdf);
        QVERIFY(pdf.startsWith("%PDF"));
        QVERIFY(pdf.contains("/MediaBox [0 0 600.000000 300.000000]"));
    }
};

QTEST_MAIN(TestCharts)
#include "tst_charts.moc"
