#include "windowdriver.h"

#include <QSpinBox>

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestMemoryPage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void aSnapshotOpensOnItsAnswer()
    {
        WindowDriver driver({fixturePath("pytorch-memory/fragmented-2023.pickle")});
        QCOMPARE(driver.window.currentPage()->view().name, "memory");
        VERIFY_CONTAINS(driver.headline(), "ran out through fragmentation");
        QCOMPARE(driver.chart()->spec().y.categories.first(), "Wanted");

        QTest::mouseClick(driver.find<QPushButton>("remedy"), Qt::LeftButton);
        driver.settle();
        QCOMPARE(driver.table()->model()->rowCount(), 1);
        QCOMPARE(driver.cellText(0, "name"), "grow (cache.py:27)");
    }

    void aClickDescribesThatMomentAndKeepsTheZoom()
    {
        WindowDriver driver({fixturePath("pytorch-memory/expandable.json")});
        QTest::keyClick(driver.chart(), Qt::Key_Plus);
        const auto zoom = driver.chart()->zoom();
        QCOMPARE(zoom->y.lower, 0);
        // Between the two allocations.
        driver.click(driver.chart(),
                     driver.chart()->plot().marks().pixelOf({150e-6, 30e6}).toPoint());
        VERIFY_CONTAINS(driver.headline(), "is at 62.91 MB at the chosen moment");
        QCOMPARE(driver.find<QSpinBox>("event")->value(), 2);
        QCOMPARE(driver.chart()->zoom(), zoom);
        VERIFY_CONTAINS(driver.chart()->plot().bands().toolTipAt(
                            driver.chart()->plot().marks().pixelOf({150e-6, 50e6})),
                        "forward (net.py:8): 41.94 MB");
    }

    void anOwnerShowsItsStack()
    {
        WindowDriver driver({fixturePath("pytorch-memory/training.pickle")});
        driver.clickRow(driver.table(), driver.table()->model()->index(0, 0));
        VERIFY_CONTAINS(driver.inspected(), "step (adam.py:220)");
    }
};

QTEST_MAIN(TestMemoryPage)
#include "tst_memorypage.moc"
