#include "findingspanel.h"
#include "timelinewidget.h"
#include "windowdriver.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// The fixture's second matrix product.
constexpr TimeSpan product{2'470'000, 2'770'000};

class TimelineDriver : public WindowDriver
{
public:
    TimelineDriver()
        : WindowDriver({fixturePath("pytorch/input-bound.json")})
    {}

    TimelineWidget *canvas() const { return window.findChild<TimelineWidget *>(); }
    const Timeline &timeline() const { return *canvas()->spec().timeline.events; }
    QRect rectOf(TimeSpan span) const
    {
        return canvas()->rectOf(eventAt(timeline(), span)).toRect();
    }
    const TimelineEvent &picked() const { return timeline().event(canvas()->state().picked); }
};

} // namespace

class TestTimelinePage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void aClickSelectsTheKernelAndItsLayer()
    {
        TimelineDriver driver;
        driver.showView("timeline");
        const TimeSpan whole = driver.canvas()->state().window;
        driver.click(driver.canvas(), driver.rectOf(product).center());
        QVERIFY(driver.picked().span() == product);
        QVERIFY(driver.canvas()->state().window == whole);
        const Selection &selection = *driver.window.selection();
        QCOMPARE(selection.run()->layers().at(selection.layers().value(0, -1)).name, "aten::mm");
        VERIFY_CONTAINS(driver.inspected(), "model.py(5): forward");

        driver.canvas()->setFocus();
        driver.press(Qt::Key_L);
        QCOMPARE(driver.picked().startNs, 2'460'000);
    }

    void keysZoomAndPan()
    {
        TimelineDriver driver;
        driver.press(Qt::Key_9, Qt::ControlModifier);
        driver.canvas()->setFocus();
        const TimeSpan &window = driver.canvas()->state().window;
        driver.press(Qt::Key_W);
        driver.press(Qt::Key_W);
        const TimeSpan zoomed = window;
        QVERIFY(zoomed.lengthNs() < 3'000'000);
        driver.press(Qt::Key_D);
        QVERIFY(window.startNs > zoomed.startNs);
        QCOMPARE(window.lengthNs(), zoomed.lengthNs());
        driver.press(Qt::Key_Home);
        QVERIFY(window == TimeSpan(1'000'000, 5'000'000));
    }

    void draggingMeasuresARange()
    {
        TimelineDriver driver;
        driver.showView("timeline");
        const QRect rect = driver.rectOf(product).adjusted(3, 0, -3, 0);
        QTest::mousePress(driver.canvas(), Qt::LeftButton, {}, rect.topLeft());
        QTest::mouseMove(driver.canvas(), rect.topRight());
        QTest::mouseRelease(driver.canvas(), Qt::LeftButton, {}, rect.topRight());
        driver.settle();
        VERIFY_CONTAINS(driver.headline(), "the GPU computes for 100.0% of that");
        QCOMPARE(driver.canvas()->state().window.lengthNs(), 4'000'000);
        driver.canvas()->setFocus();
        driver.press(Qt::Key_Escape);
        VERIFY_CONTAINS(driver.headline(), "A step takes 1.000 ms");
    }

    void searchGoesFromMatchToMatch()
    {
        TimelineDriver driver;
        driver.showView("timeline");
        auto *search = driver.window.currentPage()->findChild<QLineEdit *>("filter");
        driver.type(search, "nccl");
        QTest::keyClick(search, Qt::Key_Return);
        QCOMPARE(driver.picked().startNs, 1'700'000);
        driver.canvas()->showMatch(Direction::Backward);
        QCOMPARE(driver.picked().startNs, 4'700'000);
    }

    void findingsAndLayersLeadToTheirEvents()
    {
        TimelineDriver driver;
        auto *findings = driver.window.findChild<FindingsPanel *>();
        driver.click(findings->viewport(),
                     findings->visualItemRect(findings->item(0)).topLeft() + QPoint(5, 5));
        QCOMPARE(driver.window.currentPage()->view().name, "timeline");
        QCOMPARE(driver.timeline().labelOf(driver.picked()).cause, IdleCause::DataLoading);

        driver.window.selection()->select({driver.window.selection()->run()->id, {2}});
        QCOMPARE(driver.timeline().labelOf(driver.picked()).name, "ncclKernel_AllReduce");
    }
};

QTEST_MAIN(TestTimelinePage)
#include "tst_timelinepage.moc"
