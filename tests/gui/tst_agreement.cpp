// The window, the commands and the report, held to the same figures for every view.

#include "chartexport.h"
#include "tablewriter.h"
#include "windowdriver.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QHeaderView>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QStringList files = {
    fixturePath("deeppool/three-batches.txt"), fixturePath("autotvm/three-devices.log"),
    fixturePath("tensorrt/half.profile.json"), fixturePath("tensorrt/single.profile.json")};

// The text of each label of an SVG drawing.
QStringList labelsIn(const QByteArray &svg)
{
    static const QRegularExpression label("<text[^>]*>([^<]*)</text>");
    QStringList labels;
    for (const QRegularExpressionMatch &match : label.globalMatch(QString::fromUtf8(svg)))
        labels += match.captured(1);
    return labels;
}

// The cells of a table's first rows, as the window shows them and the report must.
QStringList leadingCells(const TableModel &model)
{
    QStringList cells;
    for (const int row : model.orderedRows().mid(0, 5)) {
        for (const int position : shownColumns(model)) {
            const Column &column = model.columns()[position];
            cells += column.textOf(column.cell(row)).toHtmlEscaped();
        }
    }
    return cells;
}

QString withoutTags(QString html)
{
    static const QRegularExpression tag("<[^>]*>|\n");
    return html.remove(tag);
}

void leaveAsItOpens(WindowDriver &) {}

void chooseRunsAndLayers(WindowDriver &driver)
{
    driver.choose("run", "batch 2");
    driver.choose("group_by", "Type");
    driver.clickRow(driver.table(), driver.table()->model()->index(1, 0));
    driver.showView("scaling");
    driver.choose("scope", "selected");
    driver.showView("compare");
    driver.chooseFromChip("slow", "Baseline");
    driver.choose("chart", "Scatter");
    driver.choose("other", "narrow");
    driver.showView("tuning");
    driver.click(driver.find<QCheckBox>("knobs"), {8, 8});
    driver.showView("estimate");
    driver.choose("network", "batch 2");
    driver.showView("diff");
    driver.choose("old", "single");
    driver.choose("new", "half");
}

void stackFilterAndSort(WindowDriver &driver)
{
    driver.choose("chart", "Icicle of FLOPs");
    driver.type(driver.find<QLineEdit>("filter"), "conv");
    driver.showView("scaling");
    driver.choose("metric", "Throughput");
    driver.choose("scope", "stacked");
    driver.type(driver.find<QDoubleSpinBox>("budget_ms"), "5");
    driver.showView("compare");
    driver.removeChip("narrow");
    driver.choose("chart", "Each workload");
    driver.click(driver.table()->header()->viewport(), {20, 5});
    driver.showView("roofline");
    driver.choose("scope", "all other");
    driver.showView("diff");
    driver.choose("old", "half");
    driver.choose("new", "half");
}

void zoomToAStep(WindowDriver &driver)
{
    driver.showView("layers");
    driver.choose("group_by", "Type");
    driver.showView("timeline");
    driver.type(driver.find<QSpinBox>("step"), "2");
    driver.showView("kernels");
    driver.choose("chart", "Categories");
}

void colourTheGraphAndPredict(WindowDriver &driver)
{
    driver.choose("run", "half");
    driver.choose("group_by", "Type");
    driver.showView("graph");
    driver.choose("color_by", "FLOPs");
    driver.showView("estimate");
    driver.click(driver.find<QCheckBox>("predict"), {8, 8});
}

// The report details that rank.
void turnToTheStraggler(WindowDriver &driver)
{
    driver.showView("layers");
    driver.choose("run", "rank 1");
}

using SetUp = void (*)(WindowDriver &);
using Headlines = QMap<QString, QString>;

// In the report, the heading and the headline stand above the chart.
ChartSpec withoutWhatTheTextSays(ChartSpec chart, const Answer &answer)
{
    chart.caption.headline.clear();
    if (chart.caption.title == answer.main().caption().title)
        chart.caption.title.clear();
    return chart;
}

} // namespace

class TestAgreement : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void windowCommandAndReportAgree_data()
    {
        QTest::addColumn<int>("setUp");
        // From the fixtures' own figures, so that all three cannot be wrong alike.
        QTest::addColumn<Headlines>("expected");
        QTest::newRow("as it opens")
            << 0
            << Headlines{{"scaling", "Batch 4 has the highest throughput: 6.000 ms"},
                         {"compare", "fast is 2.0× as fast as slow"}};
        QTest::newRow("runs and layers chosen")
            << 1
            << Headlines{{"layers", "of 4.000 ms"},
                         {"scaling", "Only maxPool2d_4"},
                         {"estimate", "No catalog has any workload"},
                         {"diff", "from 3.500 ms to 1.750 ms (-50.0%)"}};
        QTest::newRow("a trace") << 3
                                 << Headlines{{"layers", "A step takes 1.000 ms"},
                                              {"steps", "idle for 520.0 µs"},
                                              {"kernels", "60.0% matmul"}};
        QTest::newRow("a job") << 5
                               << Headlines{{"memory", "peaks at 400 B"},
                                            {"ranks", "Rank 1 holds the others up by 300.0 µs"}};
        QTest::newRow("a graph") << 4 << Headlines{{"graph", "computes the most"}};
        QTest::newRow("stacked, filtered and sorted")
            << 2
            << Headlines{{"scaling", "Batch 2 is best under 5 ms"},
                         {"compare", "3 workloads that both share"},
                         {"diff", "from 1.750 ms to 1.750 ms (0.0%)"}};
    }

    void windowCommandAndReportAgree()
    {
        QFETCH(int, setUp);
        QFETCH(Headlines, expected);
        const QMap<int, QStringList> traces = {
            {3, {fixturePath("pytorch/input-bound.json")}},
            {5, {fixturePath("pytorch/rank0-of-2.json"), fixturePath("pytorch/rank1-of-2.json")}}};
        WindowDriver driver(traces.value(setUp, files));
        QList<SetUp>{leaveAsItOpens, chooseRunsAndLayers,      stackFilterAndSort,
                     zoomToAStep,    colourTheGraphAndPredict, turnToTheStraggler}[setUp](driver);

        const QString stem = scratchPath(QString::number(setUp));
        const QString workspace = stem + ".layerscope";
        driver.saveWorkspace(workspace);
        QCOMPARE(runProgram({"report", workspace, "-o", stem + ".html"}).err, "");
        const QByteArray report = readFile(stem + ".html");
        driver.onFileDialog(stem + "-window.html");
        driver.press(Qt::Key_R, Qt::ControlModifier);
        const QString reportText = withoutTags(QString::fromUtf8(report));
        QCOMPARE(withoutTags(QString::fromUtf8(readFile(stem + "-window.html")))
                     .section("Written by", 0, 0),
                 reportText.section("Written by", 0, 0));

        for (const View &view : allViews()) {
            // The report would show other runs.
            const bool fitsOnlyOthers = view.takes == View::Takes::CurrentRun
                                        && !view.fits({*driver.window.selection()->run()})
                                        && view.fits(driver.window.workspace()->runs())
                                        && view.name != u"tuning";
            if (fitsOnlyOthers
                || (traces.contains(setUp) && !view.fits(driver.window.workspace()->runs())))
                continue;
            driver.showView(view.name);
            const Answer &answer = driver.window.currentPage()->answer();
            VERIFY_CONTAINS(driver.headline(), expected.value(view.name));

            // A command lists every run unless it is told which.
            QStringList command = {view.name, workspace, "--json"};
            if (answer.shownRuns.isEmpty() && view.takes == View::Takes::CurrentRun)
                command += {"--run", driver.window.selection()->run()->label};
            QCOMPARE(runProgram(command).out.split(u'\n'),
                     QString::fromUtf8(toJson(answer.main().toRecord())).split(u'\n'));

            const ChartSpec &chart = driver.window.currentPage()->chart()->spec();
            const ProgramResult drawn =
                runProgram({"chart", view.name, workspace, "-o", stem + ".svg"});
            QCOMPARE(drawn.status, chart.isEmpty() ? 1 : 0);
            if (!chart.isEmpty())
                QCOMPARE(labelsIn(readFile(stem + ".svg")),
                         labelsIn(chartFile(chart,
                                            {.zoom = driver.window.currentPage()->chart()->zoom()},
                                            ChartFormat::Svg)));

            const QString heading = '>' + view.title + "</h2>";
            QCOMPARE(report.contains(heading.toUtf8()), answer.isWorthReporting);
            if (!answer.isWorthReporting)
                continue;
            const QString chapter =
                withoutTags(QString::fromUtf8(report).section(heading, 1).section("<h2", 0, 0));
            VERIFY_CONTAINS(chapter, driver.headline());
            VERIFY_CONTAINS(chapter, leadingCells(answer.main()).join(QString()));
            VERIFY_CONTAINS(
                chapter,
                labelsIn(chartFigure(withoutWhatTheTextSays(chart, answer))).join(QString()));
        }
    }
};

QTEST_MAIN(TestAgreement)
#include "tst_agreement.moc"
