#include "findingspanel.h"
#include "inspector.h"
#include "peakfile.h"
#include "runspanel.h"
#include "settingsdialog.h"
#include "windowdriver.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScrollBar>
#include <QSignalSpy>
#include <QStatusBar>
#include <QTableWidget>
#include <QToolButton>
#include <QToolTip>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString network = fixturePath("deeppool/three-batches.txt");
const QString tuningLog = fixturePath("autotvm/three-devices.log");

} // namespace

class TestWindow : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void samplesMakeWayForADroppedFile()
    {
        WindowDriver driver;
        driver.window.greet();
        driver.settle();
        QCOMPARE(driver.window.currentPage()->view().name, "overview");
        QVERIFY(driver.window.currentPage()->chart()->isVisible());

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(network), QUrl::fromLocalFile(tuningLog)});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&driver.window, &enter);
        QApplication::sendEvent(&driver.window, &drop);
        driver.settle();
        QCOMPARE(driver.window.workspace()->runs().size(), 6);
        VERIFY_CONTAINS(driver.headline(), "of 6.000 ms");
    }

    void sweepOpensOnScaling()
    {
        const WindowDriver driver({fixturePath("csv/sweep.csv")});
        QCOMPARE(driver.window.currentPage()->view().name, "scaling");
    }

    void largeTableIsSortedInTheBackground()
    {
        QByteArray sheet = "name,time (us)\n";
        for (int row = 0; row < 30'000; ++row)
            sheet += "n" + QByteArray::number(row) + ',' + QByteArray::number(1 + row % 7) + '\n';
        WindowDriver driver({writeScratch("large.csv", sheet)});
        driver.choose("group_by", "Nothing");
        QHeaderView *header = driver.table()->header();
        for (const QString first : {"n0", "n29999"}) {
            driver.click(header->viewport(), {header->sectionViewportPosition(0) + 20, 5});
            QCOMPARE(driver.cellText(0, "name"), first);
        }
    }

    void badFileLeavesTheRestOpen()
    {
        WindowDriver driver({network});
        driver.onFileDialog(writeScratch("notes.txt", "hello"));
        driver.press(Qt::Key_O, Qt::ControlModifier);
        const auto *problems = driver.window.findChild<QDockWidget *>("problems");
        QVERIFY(problems->isVisible());
        QCOMPARE(problems->findChild<QListWidget *>()->item(0)->text(),
                 "Not opened: notes.txt: unknown format");
        QCOMPARE(driver.window.workspace()->runs().size(), 3);
    }

    void cancellingDeliversNothing()
    {
        WindowDriver driver({network});
        driver.window.open({tuningLog});
        auto *cancel = driver.window.findChild<QToolButton *>("cancelLoading");
        QVERIFY(cancel->isVisible());
        driver.click(cancel, {3, 3});
        QVERIFY(!cancel->isVisible());
        QCOMPARE(driver.window.workspace()->runs().size(), 3);
    }

    void unclearSheetIsAskedAboutWithAPreview()
    {
        WindowDriver driver;
        driver.window.open({writeScratch("bare.csv", "Schicht;Dauer\n<b>a</b>;1,234\n")});
        QTRY_VERIFY(driver.window.findChild<SettingsDialog *>());
        delete driver.window.findChild<SettingsDialog *>();
        auto *problems =
            driver.window.findChild<QDockWidget *>("problems")->findChild<QListWidget *>();
        VERIFY_CONTAINS(problems->item(0)->text(), "double-click to settle it");
        problems->setCurrentIndex(problems->model()->index(0, 0));
        QTest::keyClick(problems, Qt::Key_Return);
        auto *dialog = driver.window.findChild<SettingsDialog *>();
        QVERIFY(dialog);
        const auto *outcome = dialog->findChild<QLabel *>("outcome");
        const auto answer = [&](const char *key, const char *value) {
            dialog->findChild<QComboBox *>(key)->setCurrentText(value);
        };
        answer("name-column", "Schicht");
        answer("time-column", "Dauer");
        const auto *preview = dialog->findChild<QTableWidget *>();
        QCOMPARE(preview->horizontalHeaderItem(1)->text(), "Dauer\n→ Time");
        QCOMPARE(preview->item(0, 1)->text(), "1,234");
        QCOMPARE(outcome->text(), "Not read: “1,234” could have decimals or thousands.");
        answer("decimal", "comma");
        answer("time-unit", "us");
        QCOMPARE(outcome->text(), "The first layer is “<b>a</b>”, and takes 1.234 µs.");
        QTest::keyClick(dialog, Qt::Key_Return);
        driver.settle();
        QCOMPARE(driver.cellText(0, "time_s"), "1.234 µs");
    }

    void groupFilterSortAndCopy()
    {
        WindowDriver driver({network});
        driver.choose("group_by", "Workload");
        QCOMPARE(driver.cellText(0, "count"), "2");

        QHeaderView *header = driver.table()->header();
        const int time = driver.table()->tableModel()->columnOf("time_s");
        driver.click(header->viewport(), {header->sectionViewportPosition(time) + 20, 5});
        QCOMPARE(driver.cellText(0, "time_s"), "1.000 ms");

        driver.press(Qt::Key_F, Qt::ControlModifier);
        driver.type(QApplication::focusWidget(), "3x3");
        QCOMPARE(driver.table()->model()->rowCount(), 1);
        driver.clickRow(driver.table(), driver.table()->model()->index(0, 0));
        driver.press(Qt::Key_C, Qt::ControlModifier);
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "\nconv2d 3×10×10 → 8, 3×3\t1\t2.000 ms\t33.3%");
    }

    void columnsCanBeChosen()
    {
        WindowDriver driver({network});
        const int line = driver.table()->tableModel()->columnOf("line");
        QVERIFY(driver.table()->isColumnHidden(line));
        emit driver.table()->header()->customContextMenuRequested({});
        auto *menu = driver.table()->findChild<QMenu *>();
        menu->setActiveAction(menu->actions().last());
        QTest::keyClick(menu, Qt::Key_Return);
        driver.choose("group_by", "Type");
        QVERIFY(!driver.table()->isColumnHidden(line));
    }

    void widthsOrderAndUnfoldedGroupsOutlastTheModel()
    {
        WindowDriver driver({network});
        driver.choose("group_by", "Type");
        DataTable *table = driver.table();
        const int time = table->tableModel()->columnOf("time_s");
        table->header()->resizeSection(time, 211);
        table->header()->moveSection(time, 1);
        table->expand(table->model()->index(1, 0));
        const auto holds = [&] {
            return table->columnWidth(time) == 211 && table->header()->visualIndex(time) == 1
                   && !table->isExpanded(table->model()->index(0, 0))
                   && table->isExpanded(table->model()->index(1, 0));
        };

        driver.type(driver.find<QLineEdit>("filter"), "nothing of that name");
        QCOMPARE(table->model()->rowCount(), 0);
        driver.type(driver.find<QLineEdit>("filter"), "2d");
        QVERIFY(holds());
        driver.press(Qt::Key_F5);
        QVERIFY(holds());
        driver.choose("run", "batch 2");
        QVERIFY(holds());
    }

    void anotherRunStartsAtTheTop()
    {
        const QByteArray rows =
            QByteArray("a,A,1\n").repeated(200) + QByteArray("a,B,1\n").repeated(200);
        WindowDriver driver({writeScratch("long.csv", "name,device,ms\n" + rows)});
        driver.table()->verticalScrollBar()->setValue(50);
        driver.press(Qt::Key_F5);
        QCOMPARE(driver.table()->verticalScrollBar()->value(), 50);
        driver.choose("run", "B");
        QCOMPARE(driver.table()->verticalScrollBar()->value(), 0);
    }

    void exportDialogRemembersItsSettings()
    {
        {
            WindowDriver driver({network});
            driver.onDialog([&](QWidget *dialog) {
                QTest::keyClick(dialog->findChild<QComboBox *>("preset"), Qt::Key_Home);
                driver.type(dialog->findChild<QLineEdit *>("title"), "My title");
                dialog->findChild<QCheckBox *>("notices")->click();
                driver.onFileDialog(scratchPath("slide.svg"));
                QTest::keyClick(dialog, Qt::Key_Return);
            });
            driver.press(Qt::Key_E, Qt::ControlModifier);
            VERIFY_CONTAINS(driver.window.statusBar()->currentMessage(),
                            "Saved " + scratchPath("slide.svg"));
            const QByteArray svg = readFile(scratchPath("slide.svg"));
            QVERIFY(svg.contains(">My title<") && svg.contains("0 0 1920 1080")
                    && !svg.contains("Source:"));
        }
        WindowDriver driver({network});
        driver.showView("scaling");
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    }

    void typingAsksOnce()
    {
        WindowDriver driver({network});
        const QSignalSpy answers(driver.window.currentPage(), &ViewPage::answered);
        driver.type(driver.find<QLineEdit>("filter"), "pool");
        QCOMPARE(answers.size(), 1);
        QCOMPARE(driver.table()->model()->rowCount(), 1);
    }

    void clickingABarSelectsEverywhere()
    {
        WindowDriver driver({network, tuningLog});
        driver.choose("run", "batch 1");
        driver.clickPoint(0, 2);
        QCOMPARE(driver.window.selection()->layers(), QList{0});
        QCOMPARE(driver.table()->pickedRows(), QList{0});
        const QString details = driver.window.findChild<Inspector *>()->toPlainText();
        VERIFY_CONTAINS(details, "2 × 1 × 800 × 3 × 9");
        VERIFY_CONTAINS(details, "three-batches.txt, line 13");
        VERIFY_CONTAINS(details, "narrow");

        driver.showView("compare");
        driver.choose("chart", "Each workload");
        QCOMPARE(driver.table()->pickedRows(), QList{0});
        driver.showView("scaling");
        driver.choose("scope", "selected");
        QCOMPARE(driver.cellText(1, "time_s"), "800.0 µs");
    }

    void chartZoomsPansAndResets()
    {
        WindowDriver driver({network});
        driver.showView("scaling");
        ChartWidget *chart = driver.chart();
        const QPoint point = chart->plot().positionOf(0, 1).toPoint();
        QHelpEvent hover(QEvent::ToolTip, point, chart->mapToGlobal(point));
        QApplication::sendEvent(chart, &hover);
        VERIFY_CONTAINS(QToolTip::text(), "Batch 2: 4.000 ms");

        const Viewport whole = chart->plot().viewport();
        chart->setFocus();
        driver.press(Qt::Key_Plus);
        const Viewport zoomed = chart->plot().viewport();
        QVERIFY(zoomed.x.upper < whole.x.upper && zoomed.x.lower > whole.x.lower);
        QTest::mousePress(chart, Qt::LeftButton, {}, point);
        QTest::mouseMove(chart, point + QPoint(60, 0));
        QTest::mouseRelease(chart, Qt::LeftButton, {}, point + QPoint(60, 0));
        QVERIFY(chart->plot().viewport().x.upper < zoomed.x.upper);
        driver.press(Qt::Key_Home);
        QVERIFY(chart->plot().viewport() == whole);
    }

    void budgetPicksTheBatch()
    {
        WindowDriver driver({network});
        driver.showView("scaling");
        VERIFY_CONTAINS(driver.headline(), "Batch 4 has the highest throughput");
        driver.type(driver.find<QDoubleSpinBox>("budget_ms"), "5");
        VERIFY_CONTAINS(driver.headline(), "Batch 2 is best under 5 ms");
    }

    void estimateListsUncoveredLayers()
    {
        WindowDriver driver({network, tuningLog});
        driver.showView("estimate");
        VERIFY_CONTAINS(driver.headline(),
                        "fast is fastest: an estimated 5.000 ms for the 3 of 4 layers");
        driver.clickPoint(0, 1);
        QCOMPARE(driver.window.selection()->layers(), QList({1, 2}));
        driver.choose("network", "batch 4");
        VERIFY_CONTAINS(driver.headline(), "No catalog has any workload");
    }

    void modelTakesItsBatchAndFoldsAsATree()
    {
        WindowDriver driver({fixturePath("onnx/smallnet.onnx")});
        VERIFY_CONTAINS(driver.headline(), "no timings");
        QCOMPARE(driver.cellText(0, "parameters"), "4,640");
        QCOMPARE(driver.cellText(0, "flops"), "");

        driver.correct("batch", "1");
        QCOMPARE(driver.cellText(0, "flops"), "1.991 MFLOP");

        driver.choose("group_by", "Module");
        const QModelIndex stem = driver.table()->model()->index(0, 0);
        driver.clickRow(driver.table(), stem);
        driver.press(Qt::Key_Plus);
        QVERIFY(driver.table()->isExpanded(stem));
        QCOMPARE(driver.table()->model()->index(0, 0, stem).data().toString(), "stem.0");
    }

    void diffOfAPastedProfile()
    {
        WindowDriver driver({fixturePath("tensorrt/half.profile.json")});
        QApplication::clipboard()->setText(
            QString::fromUtf8(readFile(fixturePath("tensorrt/single.profile.json"))));
        driver.table()->setFocus();
        driver.press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(driver.window.selection()->run()->label, "Pasted text 1");

        driver.showView("diff");
        VERIFY_CONTAINS(driver.headline(),
                        "from 1.750 ms to 3.500 ms (+100.0%). Conv_0 + Relu_1 added most");
        driver.clickPoint(1, 0);
        QCOMPARE(driver.window.selection()->run()->profile->fileName(), "half.profile.json");
        QCOMPARE(driver.window.selection()->layers(), QList{0});
    }

    void findingLeadsToItsMomentAndIcicleSelectsLayers()
    {
        WindowDriver driver({fixturePath("pytorch/gpu-training.json")});
        auto *findings = driver.window.findChild<FindingsPanel *>();
        QVERIFY(findings->item(0)->text().startsWith("Replay the launches"));
        driver.click(findings->viewport(), findings->visualItemRect(findings->item(0)).center());
        QCOMPARE(driver.window.currentPage()->view().name, "timeline");

        driver.showView("layers");
        driver.choose("chart", "Icicle of time");
        const QList<ChartPoint> blocks = driver.chart()->plot().spec().series[0].points;
        const qsizetype forward =
            std::ranges::find(blocks, "forward", &ChartPoint::label) - blocks.begin();
        driver.clickPoint(0, forward);
        QCOMPARE(driver.table()->pickedRows().size(), 3);
        QTest::mouseDClick(driver.chart(), Qt::LeftButton, {},
                           driver.chart()->plot().positionOf(0, forward).toPoint());
        const Range shown = driver.chart()->plot().viewport().x;
        VERIFY_NEAR(shown.upper - shown.lower, 50e-6);
    }

    void addingADeviceGivesItARoof()
    {
        QFile::remove(PeakFile::usersPath());
        WindowDriver driver({tuningLog});
        driver.showView("roofline");
        VERIFY_CONTAINS(driver.notices(), "No peaks are known for fast");
        driver.onDialog([&](QWidget *dialog) {
            driver.type(dialog->findChild<QDoubleSpinBox *>("fp32_tflops"), "2");
            driver.type(dialog->findChild<QDoubleSpinBox *>("bandwidth_gb_s"), "50");
            QTest::keyClick(dialog, Qt::Key_Return);
        });
        driver.click(driver.find<QPushButton>("peaks"), {5, 5});
        VERIFY_CONTAINS(driver.notices(), "(set by you): FP32 2 TFLOP/s, 50 GB/s");
        QVERIFY(QFile::remove(PeakFile::usersPath()));
    }

    void clickingATrialShowsItsKnobs()
    {
        WindowDriver driver({tuningLog});
        driver.showView("tuning");
        driver.window.selection()->select({driver.window.workspace()->runs()[0].id, {0}});
        driver.settle();
        const Plot &plot = driver.chart()->plot();
        driver.click(driver.chart(), plot.marks().pixelOf(plot.spec().cloud.points[0]).toPoint());
        QCOMPARE(driver.cellText(0, "second"), "3.000 ms");
        QCOMPARE(driver.cellText(1, "first"), "winograd");
        QCOMPARE(driver.cellText(1, "second"), "direct");
    }

    void savesAReport()
    {
        WindowDriver driver({network});
        driver.onFileDialog(scratchPath("shared.html"));
        driver.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(
            readFile(scratchPath("shared.html")).contains("Batch 4 has the highest throughput"));
    }

    void exportsChartAndTable()
    {
        WindowDriver driver({network});
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1800, 1120));

        driver.onDialog([&](QWidget *dialog) {
            driver.onFileDialog(scratchPath("chart.svg"));
            QTest::keyClick(dialog, Qt::Key_Return);
        });
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(readFile(scratchPath("chart.svg")).contains("Where the time goes"));

        driver.onFileDialog(scratchPath("table.json"));
        driver.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(readFile(scratchPath("table.json")),
                 runProgram({"layers", network, "--batch", "4", "--json"}).out.toUtf8());
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"
