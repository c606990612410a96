// What an exported chart and the report say.

#include "chartexport.h"
#include "pagelayout.h"
#include "report.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

ChartPage slide()
{
    ChartPage page;
    page.apply(ChartPage::presets().first());
    return page;
}

QStringList labelsOf(const ChartSpec &spec)
{
    QMap<double, QString> labels;
    for (const ChartSeries &series : spec.series) {
        for (const ChartPoint &point : series.points)
            labels[point.y] += point.label;
    }
    return labels.values();
}

// Catalogs of two dense layers. Only A has a third.
RunViews threeDevices()
{
    QByteArray csv = "name,kind,device,pass,time_s,workload,workload_batch\n";
    for (const auto &[device, ms] : {std::pair("A", "0.25"), {"B", "1"}, {"C", "6.172"}}) {
        for (const char *size : {"8", "16"})
            csv += QByteArray("fc,catalog,") + device + ",inference," + ms
                   + "e-3,dense in=4 out=" + size + ",1\n";
    }
    return sheetRuns(csv
                     + "fc,catalog,A,inference,1,dense in=4 "
                       "out=32,1\nfc,catalog,D,training,1,dense in=4 out=8,1\n");
}

} // namespace

class TestSlides : public QObject
{
    Q_OBJECT

private slots:
    void theTitleIsTheConclusionAndFiguresShareAUnit()
    {
        const ChartSpec chart = answerOn("compare", threeDevices()).chart();
        const ChartSpec shown = PageLayout(chart, slide()).spec;
        QCOMPARE(shown.caption.title,
                 "A is 4.0× as fast as B on the 2 workloads that all three share");
        QCOMPARE(shown.caption.headline,
                 "By total time; 4.0× by geometric mean. Total time on 2 workloads in common.");
        QCOMPARE(labelsOf(shown), QStringList({"0.500 ms · baseline", "2.00 ms · 4.0× slower",
                                               "12.3 ms · 25× slower"}));
        QCOMPARE(PageLayout(chart, {}).spec.caption.title, "Total time on 2 workloads in common");

        ChartPage own = ChartPage::fromState(slide().state());
        QVERIFY(own.isPresented);
        own.title = "Mine";
        own.replacedTitle = chart.caption.title;
        QCOMPARE(PageLayout(chart, own).spec.caption.title, "Mine");
        VERIFY_CONTAINS(PageLayout(chart, own).spec.caption.headline, "A is 4.0× as fast");
    }

    void oneBaselineServesHeadlineAndBars()
    {
        const RunViews runs = threeDevices();
        const ChartSpec chart =
            findView("compare")->answer({.runs = runs, .baseline = runs[2].id}, {}).chart();
        VERIFY_CONTAINS(chart.caption.headline, "A is 25× as fast as C");
        QCOMPARE(labelsOf(chart), QStringList({"500.0 µs · 25× as fast", "2.000 ms · 6.2× as fast",
                                               "12.34 ms · baseline"}));
    }

    void aChartHasOnlyWhatItsHeadlineIsAbout()
    {
        const Answer answer = answerOn("compare", threeDevices(), {{"chart", "bars"}});
        QCOMPARE(answer.main().rowCount(), 3);
        QCOMPARE(answer.chart().y.allCategories, 2);
        VERIFY_CONTAINS(answer.main().caption().notices.join(u' '), "Left out D");
        QCOMPARE(answer.chart().caption.notices.filter("Left out"), QStringList());
    }

    void sliversAreLeftOutOrPooled()
    {
        QByteArray before = "name,ms\nlarge,100\n";
        QByteArray after = "name,ms\nlarge,150\n";
        for (char name = 'a'; name < 'u'; ++name) {
            before += name + QByteArray(",0.5\n");
            after += name + QByteArray(",0.25\n");
        }
        const RunViews runs = runsOf({load(writeScratch("old.csv", before)).profile,
                                      load(writeScratch("new.csv", after)).profile});
        const ChartSpec diff = answerOn("diff", runs).chart();
        QCOMPARE(diff.y.categories, QStringList({"large", "The other 20 together"}));
        QCOMPARE(labelsOf(diff), QStringList({"+50.00 ms", "-5.000 ms"}));
        const ChartSpec layers = PageLayout(answerOn("layers", runs).chart(), slide()).spec;
        QCOMPARE(layers.caption.title, "large takes 90.9% of the layers’ time");
        QCOMPARE(layers.caption.notices.first(), "Rows 1–6 of 21.");
    }

    void anIcicleMergesCopiesOfAModule()
    {
        QByteArray csv = "name,type,module,ms\n";
        for (char copy = '0'; copy < '6'; ++copy) {
            const QByteArray block = QByteArray("Block_") + copy;
            csv += block + " mm,mm," + block + ",3\n" + block + " relu,relu," + block + ",1\n";
        }
        const ChartSpec chart =
            answerOn("layers", sheetRuns(csv), {{"chart", "icicle_time"}}).chart();
        QStringList blocks;
        for (const ChartPoint &block : chart.series[0].points)
            blocks += QString("%1=%2").arg(block.label).arg(1000 * block.x);
        QCOMPARE(blocks, QStringList({"All layers=24", "6 × Block=24", "6 × mm=18", "6 × relu=6"}));
        QCOMPARE(chart.series[0].points[3].color, chart.series.at(2).color);
        QCOMPARE(chart.series[2].name, "relu");
    }

    void theReportHasContentsAndSaysEachThingOnce()
    {
        const RunViews runs = threeDevices();
        const QString html = makeReport({.runs = runs, .openRuns = runs}, {}).html(chartFigure);
        VERIFY_CONTAINS(html, "<a href=\"#chapter-2\">Compare</a>");
        VERIFY_CONTAINS(html, "<h2 id=\"chapter-2\">Compare</h2>");
        QCOMPARE(html.count("that all three share (by total time"), 1);
    }

    void aLongNameBreaksOnlyAtItsSeparators()
    {
        const RunViews runs = sheetRuns("name,ms\naten::<b>_convolution_backward,1\n");
        VERIFY_CONTAINS(QString(makeReport({.runs = runs}, {}).html(chartFigure)),
                        "aten::<wbr>&lt;<wbr>b&gt;_<wbr>convolution_<wbr>backward");
    }
};

QTEST_MAIN(TestSlides)
#include "tst_slides.moc"
