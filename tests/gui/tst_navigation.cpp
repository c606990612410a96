// Going from view to view, and the room that the panels leave.

#include "timelinewidget.h"
#include "traces.h"
#include "viewbar.h"
#include "windowdriver.h"

#include <QDockWidget>
#include <QToolButton>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString trace = "pytorch/input-bound.json";

QString frontViewOf(const WindowDriver &driver)
{
    return driver.window.currentPage()->view().name;
}

void doubleClick(WindowDriver &driver, QWidget *widget, QPoint position)
{
    QTest::mouseClick(widget, Qt::LeftButton, {}, position);
    QTest::mouseDClick(widget, Qt::LeftButton, {}, position);
    driver.settle();
}

void doubleClickRow(WindowDriver &driver, int position)
{
    const QModelIndex row = driver.table()->model()->index(position, 0);
    doubleClick(driver, driver.table()->viewport(), driver.table()->visualRect(row).center());
}

} // namespace

class TestNavigation : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void aFolderOfBenchmarksOpensOnItsAnswer()
    {
        const QByteArray table = readFile(fixturePath("llama-bench/table.md"));
        writeScratch("machines/a.md", table);
        writeScratch("machines/b.md",
                     QByteArray(table).replace("Made-up", "Other").replace("2048", "1024"));
        WindowDriver driver({scratchPath("machines")});
        QCOMPARE(driver.window.currentPage()->view().name, "compare");
        VERIFY_CONTAINS(driver.headline(), "Made-up GPU is 2.0× as fast as Other GPU");
    }

    void aDoubleClickGoesToTheTimeline_data()
    {
        QTest::addColumn<QString>("view");
        QTest::addColumn<int>("position");
        QTest::addColumn<qint64>("inViewNs");
        QTest::newRow("a step") << "steps" << 2 << 3'900'000LL;
        QTest::newRow("a kernel") << "kernels" << 0 << 1'600'000LL;
        QTest::newRow("a layer") << "layers" << 0 << 1'450'000LL;
    }

    void aDoubleClickGoesToTheTimeline()
    {
        QFETCH(QString, view);
        QFETCH(int, position);
        QFETCH(qint64, inViewNs);
        WindowDriver driver({fixturePath(trace)});
        driver.showView(view);
        doubleClickRow(driver, position);
        QCOMPARE(frontViewOf(driver), "timeline");
        const TimelineState &state = driver.window.findChild<TimelineWidget *>()->state();
        QVERIFY(state.window.startNs < inViewNs && inViewNs < state.window.endNs);
        QVERIFY(state.picked != EventId::None || state.window.lengthNs() < 2'000'000);
    }

    void aRankAFixAndABarLeadThereToo()
    {
        WindowDriver driver(
            {fixturePath("pytorch/rank0-of-2.json"), fixturePath("pytorch/rank1-of-2.json")});
        driver.showView("ranks");
        doubleClickRow(driver, 1);
        QCOMPARE(frontViewOf(driver), "timeline");
        QCOMPARE(driver.window.selection()->run()->run->rank->rank, 1);

        driver.window.open({fixturePath(trace)});
        driver.settle();
        driver.showView("kernels");
        doubleClick(driver, driver.chart(), driver.chart()->plot().positionOf(0, 0).toPoint());
        QCOMPARE(frontViewOf(driver), "timeline");

        driver.showView("overview");
        doubleClick(driver, driver.find<QWidget>("cards")->findChild<QLabel *>(), {4, 4});
        QCOMPARE(frontViewOf(driver), "timeline");
    }

    void aLayerWithoutEventsIsShownInLayers()
    {
        WindowDriver driver({fixturePath("tensorrt/half.profile.json"),
                             fixturePath("tensorrt/single.profile.json")});
        driver.showView("diff");
        doubleClickRow(driver, 0);
        QCOMPARE(frontViewOf(driver), "layers");
        QVERIFY(!driver.table()->pickedRows().isEmpty());
    }

    void backAndForwardReturnToTheSamePlace()
    {
        WindowDriver driver({fixturePath(trace)});
        driver.showView("timeline");
        driver.press(Qt::Key_W);
        const TimelineState &state = driver.window.findChild<TimelineWidget *>()->state();
        const TimeSpan zoomed = state.window;
        driver.showView("steps");
        doubleClickRow(driver, 0);
        const TimeSpan atStep = state.window;
        QVERIFY(atStep != zoomed);

        driver.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(frontViewOf(driver), "steps");
        driver.trigger("back");
        QCOMPARE(frontViewOf(driver), "timeline");
        QVERIFY(state.window == zoomed);
        driver.trigger("forward");
        driver.trigger("forward");
        QVERIFY(state.window == atStep);
        QVERIFY(!driver.window.findChild<QAction *>("forward")->isEnabled());
    }

    void diffStacksItsTwoTraces()
    {
        WindowDriver driver({writeScratch("old.json", traceOf(stepsOf({100, 100, 100}, 10))),
                             writeScratch("new.json", traceOf(stepsOf({150, 150, 150}, 10)))});
        driver.showView("diff");
        driver.click(driver.find<QPushButton>("stack"), {8, 8});
        QCOMPARE(frontViewOf(driver), "timeline");
        VERIFY_CONTAINS(driver.notices(), "A is new.json");
        driver.click(driver.find<QPushButton>("remedy"), {8, 8});
        QVERIFY(driver.window.currentPage()->chart()->spec().timeline.stacked.isEmpty());
    }

    void everyViewFitsTheBar()
    {
        WindowDriver driver({fixturePath(trace)});
        auto *bar = driver.window.findChild<ViewBar *>();
        QRegion taken;
        for (const QToolButton *button : bar->findChildren<QToolButton *>())
            button->defaultAction()->setVisible(true);
        bar->arrange();
        for (const QToolButton *button : bar->findChildren<QToolButton *>()) {
            QVERIFY(bar->rect().contains(button->geometry())
                    && !taken.intersects(button->geometry()));
            taken += button->geometry();
        }
        QVERIFY(bar->height() < 4 * bar->fontMetrics().height());
        driver.press(Qt::Key_Tab, Qt::ControlModifier);
        QCOMPARE(frontViewOf(driver), "layers");
    }

    void panelsGiveWay()
    {
        WindowDriver driver({fixturePath(trace)});
        driver.showView("timeline");
        const auto heightOf = [&](const char *name) {
            return driver.window.findChild<QDockWidget *>(name)->height();
        };
        QTRY_VERIFY(3 * heightOf("runs") < heightOf("inspector"));
        const QWidget *canvas = driver.window.currentPage()->chart();
        QVERIFY(canvas->width() * canvas->height() > 0.55 * 1280 * 720);
        driver.press(Qt::Key_F9);
        QTRY_VERIFY(canvas->width() > 1260);
        driver.press(Qt::Key_F9);
        QVERIFY(driver.window.findChild<QDockWidget *>("inspector")->isVisible());
    }
};

QTEST_MAIN(TestNavigation)
#include "tst_navigation.moc"
