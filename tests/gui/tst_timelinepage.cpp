#include "findingspanel.h"
#include "timelinewidget.h"
#include "traces.h"
#include "windowdriver.h"

#include <QInputDialog>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// The fixture's second matrix product.
constexpr TimeSpan product{2'470'000, 2'770'000};

class TimelineDriver : public WindowDriver
{
public:
    explicit TimelineDriver(const QString &path = fixturePath("pytorch/input-bound.json"))
        : WindowDriver({path})
    {}

    TimelineWidget *canvas() const { return window.findChild<TimelineWidget *>(); }
    const Timeline &timeline() const { return *canvas()->spec().timeline.events; }
    QRect rectOf(TimeSpan span) const
    {
        return canvas()->rectOf(eventAt(timeline(), span)).toRect();
    }
    QStringList laneTitles() const
    {
        QStringList titles;
        for (const TimelineLayout::Track &track : canvas()->parts().tracks)
            titles += track.title;
        return titles;
    }
    QPoint nameOf(const QString &title) const
    {
        const TimelineLayout &parts = canvas()->parts();
        return {10,
                parts.topOf(parts.tracks.at(laneTitles().indexOf(title)), canvas()->state().scrollY)
                    + 4};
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
        QCOMPARE(driver.find<QLabel>("matchPlace")->text(), "4 of 4");
    }

    void lanesArePinnedHiddenMovedAndFiltered()
    {
        TimelineDriver driver;
        driver.showView("timeline");
        const QStringList usual = driver.laneTitles();
        QCOMPARE(usual.first(4), QStringList({"GPU 0 idle", "GPU 0 stream 7", "GPU 0 stream 9",
                                              "GPU 0 launch queue"}));
        driver.click(driver.canvas(), driver.nameOf("GPU 0 stream 9"));
        driver.press(Qt::Key_P);
        QCOMPARE(driver.laneTitles().first(), "GPU 0 stream 9");
        QVERIFY(driver.canvas()->parts().pinnedHeight > 0);
        driver.press(Qt::Key_P);
        driver.press(Qt::Key_Up, Qt::ShiftModifier);
        QCOMPARE(driver.laneTitles().at(1), "GPU 0 stream 9");
        driver.press(Qt::Key_H);
        QVERIFY(!driver.laneTitles().contains("GPU 0 stream 9"));
        VERIFY_CONTAINS(driver.notices(), "leave out 1 lane");

        QTest::mousePress(driver.canvas(), Qt::LeftButton, {}, driver.nameOf("GPU 0 launch queue"));
        QTest::mouseMove(driver.canvas(), driver.nameOf("GPU 0 idle"));
        QTest::mouseRelease(driver.canvas(), Qt::LeftButton, {}, driver.nameOf("GPU 0 idle"));
        driver.settle();
        QCOMPARE(driver.laneTitles().first(2), QStringList({"GPU 0 launch queue", "GPU 0 idle"}));
        driver.type(driver.find<QLineEdit>("lane_filter"), "stream");
        QCOMPARE(driver.laneTitles(), QStringList("GPU 0 stream 7"));
        driver.click(driver.find<QPushButton>("remedy"), {8, 8});
        QCOMPARE(driver.laneTitles().size(), usual.size());
    }

    void quietStreamsShareARowUntilItIsOpened()
    {
        QByteArrayList events = launched(1, 10, "long", 20, 1000);
        for (const int stream : {8, 9})
            events += range("kernel", "short", 100 * stream, 10,
                            QString("'device': 0, 'stream': %1").arg(stream));
        TimelineDriver driver(writeScratch("quiet.json", traceOf(events)));
        driver.showView("timeline");
        QCOMPARE(driver.laneTitles().at(2), "2 quiet streams");
        driver.click(driver.canvas(), driver.rectOf({900'000, 910'000}).center());
        QCOMPARE(driver.picked().startNs, 900'000);
        driver.click(driver.canvas(), driver.nameOf("2 quiet streams"));
        QCOMPARE(driver.laneTitles().sliced(2, 2),
                 QStringList({"GPU 0 stream 8", "GPU 0 stream 9"}));
    }

    void keysFollowArrowsBothWays()
    {
        const QByteArrayList events =
            launched(1, 12, "gemm", 100, 200)
            + QByteArrayList{range("cpu_op", "aten::mm", 10, 60,
                                   "'Sequence number': 5, 'Input Dims': [[2, 3], [3, 4]]"),
                             range("cpu_op", "autograd::engine::evaluate_function: MmBackward0",
                                   400, 90, "'Sequence number': 5", "2"),
                             range("python_function", "train.py(1): main", 0, 99),
                             range("python_function", "torch/a.py(1): outer", 1, 90),
                             range("python_function", "torch/b.py(1): inner", 2, 80)};
        TimelineDriver driver(writeScratch("arrows.json", traceOf(events)));
        driver.showView("timeline");
        driver.click(driver.canvas(), driver.rectOf({10'000, 70'000}).center());
        QCOMPARE(driver.canvas()->state().edges.size(), 2U);
        const QString inspected = driver.inspected();
        VERIFY_CONTAINS(inspected, "[[2,3],[3,4]]");
        QVERIFY(inspected.indexOf("FLOPs") < inspected.indexOf("Python stack"));
        VERIFY_CONTAINS(inspected, "2 library frames");
        emit driver.window.findChild<QTextBrowser *>()->anchorClicked({});
        driver.settle();
        VERIFY_CONTAINS(driver.inspected(), "torch/b.py(1): inner");

        for (const auto &[key, startUs] : {std::pair(Qt::Key_B, 400),
                                           {Qt::Key_B, 10},
                                           {Qt::Key_BracketRight, 100},
                                           {Qt::Key_BracketLeft, 12}}) {
            driver.press(key);
            QCOMPARE(driver.picked().startNs, 1000 * startUs);
        }
    }

    void markersAreKeptInTheWorkspace()
    {
        const auto answer = [](TimelineDriver &driver, const QString &note) {
            auto *dialog = driver.window.findChild<QInputDialog *>();
            dialog->setTextValue(note);
            dialog->accept();
            driver.settle();
        };
        const QString workspace = scratchPath("marked.layerscope");
        {
            TimelineDriver driver;
            driver.showView("timeline");
            driver.click(driver.canvas(), driver.rectOf(product).center());
            driver.canvas()->findChild<QAction *>("addMarker")->trigger();
            answer(driver, "slow = here");
            driver.saveWorkspace(workspace);
        }
        TimelineDriver driver(workspace);
        const auto &markers = driver.canvas()->spec().timeline.markers;
        QCOMPARE(markers.size(), 1);
        QCOMPARE(markers.first().note, "slow = here");
        QCOMPARE(markers.first().timeNs, product.startNs);
        QTest::mouseClick(
            driver.canvas(), Qt::LeftButton, {},
            {driver.rectOf(product).left() + 4, driver.canvas()->parts().markers.center().y()});
        answer(driver, {});
        QVERIFY(markers.isEmpty());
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
