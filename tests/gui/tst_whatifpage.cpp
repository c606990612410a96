#include "windowdriver.h"

#include <QSlider>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString trace = "pytorch/input-bound.json";

QStringList changesIn(const WindowDriver &driver, const QString &key)
{
    return driver.window.currentPage()->state()[key].toStringList();
}

} // namespace

class TestWhatIfPage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void theFieldAndTheSliderEditOneSpeedup()
    {
        WindowDriver driver({fixturePath(trace)});
        driver.showView("whatif");
        auto *field = driver.find<QLineEdit>("faster");
        driver.type(field, "aten");
        VERIFY_CONTAINS(driver.headline(), "With “aten” 2× as fast");
        QTest::keyClick(driver.find<QSlider>("factor"), Qt::Key_End);
        driver.settle();
        QCOMPARE(changesIn(driver, "faster"), QStringList("aten=16"));

        QTest::mouseClick(driver.find<QPushButton>("remedy"), Qt::LeftButton);
        driver.settle();
        QCOMPARE(changesIn(driver, "faster"), QStringList());
        QCOMPARE(field->text(), "");
    }

    void aRowOffersItsChange()
    {
        WindowDriver driver({fixturePath(trace)});
        driver.showView("kernels");
        const QString name = driver.cellText(0, "name");
        driver.clickRow(driver.table(), driver.table()->model()->index(0, 0));
        QAction *action = driver.table()->actions().last();
        QVERIFY(action->isVisible());
        action->trigger();
        driver.settle();
        QCOMPARE(driver.window.currentPage()->view().name, "whatif");
        QCOMPARE(changesIn(driver, "remove"), QStringList(name));
        VERIFY_CONTAINS(driver.headline(), "removed, a step would");
    }

    void changesAreKeptAndReported()
    {
        const QString workspace = scratchPath("changes.layerscope");
        WindowDriver driver({fixturePath(trace)});
        driver.showView("whatif");
        driver.find<QPushButton>("assume")->menu()->actions().first()->trigger();
        driver.type(driver.find<QLineEdit>("faster"), "aten");
        const QString headline = driver.headline();
        VERIFY_CONTAINS(headline, "With a loader that keeps up and “aten” 2× as fast");
        driver.saveWorkspace(workspace);

        QCOMPARE(runProgram({"whatif", workspace, "--json"}).json()["headline"].toString(),
                 headline);
        const QString report = scratchPath("report.html");
        QCOMPARE(runProgram({"report", workspace, "-o", report}).status, 0);
        VERIFY_CONTAINS(QString::fromUtf8(readFile(report)), headline);
        QCOMPARE(WindowDriver({workspace}).headline(), headline);
    }
};

QTEST_MAIN(TestWhatIfPage)
#include "tst_whatifpage.moc"
