// Choosing runs for a view, and editing them.

#include "colors.h"
#include "peakfile.h"
#include "runspanel.h"
#include "viewbar.h"
#include "windowdriver.h"

#include <QColorDialog>
#include <QDoubleSpinBox>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString network = fixturePath("deeppool/three-batches.txt");
const QString tuningLog = fixturePath("autotvm/three-devices.log");

QStringList labelsIn(WindowDriver &driver)
{
    QStringList labels;
    for (const RunView &run : driver.window.workspace()->runs())
        labels += run.label;
    return labels;
}

QStringList tabsIn(const WindowDriver &driver)
{
    return driver.window.findChild<ViewBar *>()->titles();
}

void clickRun(WindowDriver &driver, int file, int run)
{
    auto *panel = driver.window.findChild<RunsPanel *>();
    driver.clickRow(panel, panel->model()->index(run, 0, panel->model()->index(file, 0)));
}

} // namespace

class TestRuns : public QObject
{
    Q_OBJECT

private slots:
    void ambiguousDeviceOffersItsCandidates()
    {
        WindowDriver driver({writeScratch(
            "xavier.csv",
            "name,time_s,device,workload,workload_batch\nfc,1,Xavier,dense in=8 out=8,1\n")});
        driver.showView("roofline");
        VERIFY_CONTAINS(driver.notices(), "Several devices report the name “Xavier”");
        auto *button = driver.find<QPushButton>("whichDevice");
        emit button->menu()->aboutToShow();
        const QList<QAction *> choices = button->menu()->actions();
        QCOMPARE(choices.size(), 2);
        const QString chosen = choices.last()->text();
        choices.last()->trigger();
        driver.settle();
        VERIFY_CONTAINS(driver.notices(), "Roofs assumed for " + chosen);
        QVERIFY(!button->isVisible());
    }

    void init() { startAsNewUser(); }

    void onlyViewsThatTheFilesCanFillHaveTabs()
    {
        WindowDriver driver({fixturePath("onnx/smallnet.onnx")});
        QCOMPARE(tabsIn(driver), QStringList({"This run:", "Layers", "Graph",
                                              "Across runs:", "Estimate", "Query"}));
        driver.window.open({tuningLog});
        driver.settle();
        QCOMPARE(tabsIn(driver), QStringList({"This run:", "Layers", "Graph", "Roofline", "Tuning",
                                              "Across runs:", "Compare", "Estimate", "Query"}));

        clickRun(driver, 0, 0);
        driver.showView("roofline");
        QCOMPARE(driver.find<QPushButton>("remedy")->text(), "Show fast");
        driver.click(driver.find<QPushButton>("remedy"), {5, 5});
        QVERIFY(driver.chart()->isVisible());
        driver.showView("scaling");
        QCOMPARE(driver.find<QPushButton>("remedy")->text(), "Open More Files…");
    }

    void runBoxNamesNoRunThatIsNotShown()
    {
        WindowDriver driver({network, tuningLog});
        driver.showView("tuning");
        const auto *box = driver.window.currentPage()->findChild<QComboBox *>("run");
        VERIFY_CONTAINS(driver.inspected(), "3 runs shown");
        QCOMPARE(box->currentText(), "");
        clickRun(driver, 1, 0);
        QCOMPARE(box->currentText(), "fast");
    }

    void chipsDriveTheComparison()
    {
        WindowDriver driver({network, tuningLog});
        driver.showView("compare");
        QCOMPARE(driver.chips(), QStringList({"fast", "slow", "narrow", "Add…"}));
        VERIFY_CONTAINS(driver.headline(), "1 workload that all three share");

        // The current run is the network, which this view does not show.
        VERIFY_CONTAINS(driver.inspected(), "3 runs shown");
        VERIFY_CONTAINS(driver.window.findChild<QLabel *>("status")->text(),
                        "3 runs from three-devices.log");

        driver.click(driver.find<QPushButton>("remedy"), {5, 5});
        VERIFY_CONTAINS(driver.headline(), "3 workloads that both share");
        driver.chooseFromChip("slow", "Baseline");
        QCOMPARE(driver.chips(), QStringList({"fast", "slow · baseline", "Add…", "Reset"}));
        driver.removeChip("fast");
        driver.chooseFromChip("Add", "batch 1");
        VERIFY_CONTAINS(driver.notices(), "passes differ");
        driver.click(driver.chip("Reset"), {10, 10});
        QCOMPARE(driver.chips(), QStringList({"fast", "slow · baseline", "narrow", "Add…"}));

        driver.showView("layers");
        VERIFY_CONTAINS(driver.inspected(), "A100, toy, batch 4");
    }

    void viewsAcrossRunsStartFromTheClickedOne()
    {
        WindowDriver driver(
            {tuningLog, writeScratch("pair.csv", "name,device,ms\nx,A,1\nx,B,3\n")});
        driver.showView("compare");
        QCOMPARE(driver.chips().first(), "fast");
        clickRun(driver, 1, 1);
        QCOMPARE(driver.chips(), QStringList({"A", "B", "Add…"}));
    }

    void renamingCorrectingAndClosingCanBeUndone()
    {
        WindowDriver driver({tuningLog});
        driver.rename("Ours");
        driver.correct("pass", "training");
        clickRun(driver, 0, 1);
        driver.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(labelsIn(driver), QStringList({"Ours", "narrow"}));

        const auto pass = [&] {
            return driver.window.workspace()->runs()[0].conditions[Condition::Pass];
        };
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(labelsIn(driver), QStringList({"Ours", "slow", "narrow"}));
        QCOMPARE(pass(), "training");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(pass(), "inference");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(labelsIn(driver).first(), "fast");
        driver.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(labelsIn(driver).first(), "Ours");
    }

    void openingAFileAgainBringsItsClosedRunsBack()
    {
        WindowDriver driver({tuningLog});
        driver.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(labelsIn(driver).size(), 2);
        driver.window.open({tuningLog});
        driver.settle();
        QCOMPARE(labelsIn(driver), QStringList({"fast", "slow", "narrow"}));
    }

    void importSettingsAreOfferedOnlyWhereThereAreSome()
    {
        WindowDriver driver({tuningLog, fixturePath("onnx/smallnet.onnx")});
        const auto *settings = driver.window.findChild<QAction *>("importSettings");
        clickRun(driver, 1, 0);
        QVERIFY(settings->isEnabled());
        clickRun(driver, 0, 1);
        QVERIFY(!settings->isEnabled());
    }

    void workspaceKeepsNamesColoursCostsPeaksAndZoom()
    {
        const QString path = scratchPath("kept.layerscope");
        Viewport zoomed;
        {
            WindowDriver driver({network, tuningLog});
            driver.window.workspace()->setPeaks(
                {.name = "fast", .rates = {2e12, {}, {}, {}, {}, {}, 50e9}});
            clickRun(driver, 1, 0);
            driver.rename("Ours");
            driver.onDialog([](QWidget *dialog) {
                qobject_cast<QColorDialog *>(dialog)->setCurrentColor(0x123456);
                qobject_cast<QColorDialog *>(dialog)->accept();
            });
            driver.trigger("recolor");
            driver.showView("compare");
            driver.onDialog([](QWidget *dialog) {
                dialog->findChild<QDoubleSpinBox *>()->setValue(500);
                qobject_cast<QDialog *>(dialog)->accept();
            });
            driver.click(driver.find<QPushButton>("costs"), {5, 5});
            driver.showView("scaling");
            QTest::keyClick(driver.chart(), Qt::Key_Plus);
            zoomed = *driver.chart()->plot().zoom();
            driver.saveWorkspace(path);
        }

        WindowDriver driver({path});
        QVERIFY(driver.chart()->plot().zoom() == zoomed);
        const RunViews runs = driver.window.workspace()->runs();
        QCOMPARE(runs[3].label, "Ours");
        QCOMPARE(runColor(runs[3]), QColor(0x123456));
        QCOMPARE(runs[4].style, 2);
        QCOMPARE(runs[3].costs.price, 500);
        VERIFY_NEAR((*runs[3].peaks)[Peak::Bandwidth], 50e9);
        QVERIFY(!QFile::exists(PeakFile::usersPath()));
        QVERIFY(!driver.window.isWindowModified());
    }

    void budgetFieldTakesDigitsAndLeavesTheShortcut()
    {
        WindowDriver driver({network});
        driver.showView("scaling");
        auto *budget = driver.find<QDoubleSpinBox>("budget_ms");
        budget->setFocus(Qt::MouseFocusReason);
        driver.press(Qt::Key_End);
        QTest::keyClicks(budget, "25");
        driver.settle();
        QCOMPARE(budget->value(), 25);

        QString opened;
        driver.onDialog([&](QWidget *dialog) {
            opened = dialog->windowTitle();
            dialog->close();
        });
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(opened, "Export Chart");
    }
};

QTEST_MAIN(TestRuns)
#include "tst_runs.moc"
