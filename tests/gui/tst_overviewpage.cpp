#include "windowdriver.h"

#include <QDoubleSpinBox>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString trace = "pytorch/input-bound.json";

QString frontOf(const WindowDriver &driver)
{
    return driver.window.currentPage()->view().name;
}

QStringList tilesOf(WindowDriver &driver)
{
    QStringList texts;
    for (const QLabel *label : driver.find<QWidget>("tiles")->findChildren<QLabel *>())
        texts += label->text();
    return texts;
}

} // namespace

class TestOverviewPage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void aTraceOpensOnItsFirstFix()
    {
        WindowDriver driver({fixturePath(trace)});
        QCOMPARE(frontOf(driver), "overview");
        VERIFY_CONTAINS(driver.headline(), "Make the data loader keep up first");
        QVERIFY(tilesOf(driver).contains("Step"));
    }

    void aCardLeadsToTheTimelineAndToWhatIf()
    {
        WindowDriver driver({fixturePath(trace)});
        QTest::mouseClick(driver.find<QPushButton>("showFix"), Qt::LeftButton);
        driver.settle();
        QCOMPARE(frontOf(driver), "timeline");

        driver.showView("overview");
        QTest::mouseClick(driver.find<QPushButton>("replayFix"), Qt::LeftButton);
        driver.settle();
        QCOMPARE(frontOf(driver), "whatif");
        VERIFY_CONTAINS(driver.headline(), "With the fix “Make the data loader keep up”, a step");
    }

    void aMeasuredStepIsOfOneRun()
    {
        WindowDriver driver({fixturePath(trace), fixturePath("pytorch/gpu-training.json")});
        driver.showView("overview");
        driver.choose("run", driver.find<QComboBox>("run")->itemText(0));
        driver.type(driver.find<QDoubleSpinBox>("measured_step_ms"), "0.5");
        QVERIFY(tilesOf(driver).contains("as you measured it"));
        driver.choose("run", driver.find<QComboBox>("run")->itemText(1));
        QVERIFY(!tilesOf(driver).contains("as you measured it"));
        driver.choose("run", driver.find<QComboBox>("run")->itemText(0));
        QVERIFY(tilesOf(driver).contains("as you measured it"));
    }

    void theReportStartsWithTheOverview()
    {
        const QString path = scratchPath("overview.html");
        QCOMPARE(runProgram({"report", fixturePath(trace), "-o", path}).status, 0);
        const QString html = readFile(path);
        VERIFY_CONTAINS(html, "<h2 id=\"chapter-1\">Overview");
        VERIFY_CONTAINS(html, "num_workers=8");
    }
};

QTEST_MAIN(TestOverviewPage)
#include "tst_overviewpage.moc"
