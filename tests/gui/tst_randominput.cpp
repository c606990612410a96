// Sends random keys, clicks, drags and turns of the wheel to every view and panel. The seed is
// fixed; LAYERSCOPE_TEST_SEED tries another.

#include "resources.h"
#include "runspanel.h"
#include "windowdriver.h"

#include <QDockWidget>
#include <QPointer>
#include <QRandomGenerator>

#include <cmath>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

class RandomUser
{
public:
    explicit RandomUser(const QByteArray &name)
        : m_random(qChecksum(name) + qEnvironmentVariableIntValue("LAYERSCOPE_TEST_SEED"))
    {
        // A dialog or a menu has an event loop of its own, which only a timer gets into.
        QObject::connect(&m_timer, &QTimer::timeout, [this] { leaveDialogs(); });
        m_timer.start(0);
    }

    // On any part of the area that a user could reach.
    void actIn(QWidget *area)
    {
        QWidgetList widgets = area->findChildren<QWidget *>() << area;
        widgets.removeIf([&](const QWidget *widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->size().isEmpty()
                   || widget->window() != area->window();
        });
        if (widgets.isEmpty())
            return;
        // By turns, so that both the large chart and the small buttons get their share.
        QWidget *under = area->childAt(pointIn(area));
        act(under && under->isEnabled() && m_random.bounded(2) == 0 ? under : pick(widgets));
    }

private:
    template<typename T>
    T pick(const QList<T> &values)
    {
        return values[m_random.bounded(values.size())];
    }

    QPoint pointIn(const QWidget *widget)
    {
        const int x = m_random.bounded(widget->width());
        return {x, m_random.bounded(widget->height())};
    }

    void act(const QPointer<QWidget> &widget)
    {
        const auto modifiers =
            pick<Qt::KeyboardModifiers>({{}, {}, {}, {}, Qt::ShiftModifier, Qt::ControlModifier});
        const QPoint point = pointIn(widget);
        switch (m_random.bounded(8)) {
        case 0:
        case 1: QTest::mouseClick(widget, Qt::LeftButton, modifiers, point); break;
        case 2: QTest::mouseDClick(widget, Qt::LeftButton, modifiers, point); break;
        case 3: drag(widget, point, modifiers); break;
        case 4: {
            const int turn = pick<int>({-12'000, -120, 120, 12'000});
            QWheelEvent wheel(point, widget->mapToGlobal(point), {}, {0, turn}, {}, modifiers,
                              Qt::NoScrollPhase, false);
            QApplication::sendEvent(widget, &wheel);
            break;
        }
        default:
            focus(widget);
            for (int count = 0; count < 4 && QApplication::focusWidget(); ++count)
                QTest::keyClick(QApplication::focusWidget(), anyKey(), modifiers);
        }
    }

    // As a click does. No user can focus a scroll bar, and Qt's text widgets rely on that.
    static void focus(QWidget *widget)
    {
        while (widget->focusPolicy() == Qt::NoFocus && widget->parentWidget())
            widget = widget->parentWidget();
        widget->setFocus();
    }

    void drag(const QPointer<QWidget> &widget, QPoint from, Qt::KeyboardModifiers modifiers)
    {
        const QPoint to = pointIn(widget);
        QTest::mousePress(widget, Qt::LeftButton, modifiers, from);
        if (widget) {
            QMouseEvent move(QEvent::MouseMove, to, widget->mapToGlobal(to), Qt::NoButton,
                             Qt::LeftButton, modifiers);
            QApplication::sendEvent(widget, &move);
        }
        if (widget)
            QTest::mouseRelease(widget, Qt::LeftButton, modifiers, to);
    }

    // Without Q, which quits.
    Qt::Key anyKey()
    {
        using enum Qt::Key;
        return pick<Qt::Key>(
            {Key_Plus,     Key_Minus,  Key_Asterisk, Key_Slash,     Key_Period, Key_Space,
             Key_Return,   Key_Escape, Key_Delete,   Key_Backspace, Key_Tab,    Key_Up,
             Key_Down,     Key_Left,   Key_Right,    Key_Home,      Key_End,    Key_PageUp,
             Key_PageDown, Key_F2,     Key_F3,       Key_F5,        Key_0,      Key_1,
             Key_9,        Key_A,      Key_B,        Key_C,         Key_D,      Key_E,
             Key_F,        Key_L,      Key_S,        Key_T,         Key_W,      Key_Z});
    }

    void leaveDialogs()
    {
        if (QWidget *popup = QApplication::activePopupWidget())
            popup->close();
        else if (auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget()))
            dialog->reject();
    }

    QRandomGenerator m_random;
    QTimer m_timer;
};

QStringList filesOfEveryView()
{
    QStringList paths = {samplePaths().first()};
    for (const char *name :
         {"autotvm/three-devices.log", "onnx/smallnet.onnx", "tensorrt/half.profile.json",
          "tensorrt/single.profile.json", "pytorch/rank0-of-2.json", "pytorch/rank1-of-2.json",
          "pytorch/input-bound.json", "pytorch/serving.json.gz", "pytorch-memory/training.pickle",
          "pytorch/gpu-training.json"})
        paths += fixturePath(name);
    return paths;
}

QString faultInPage(const ViewPage &page)
{
    static const QRegularExpression noNumber(R"(\b(nan|inf)\b)");
    for (const QLabel *label : page.findChildren<QLabel *>()) {
        if (label->isVisible() && label->text().contains(noNumber))
            return label->text();
    }
    const Viewport view = page.chart()->zoom().value_or(Viewport());
    return std::isfinite(view.x.lower + view.x.upper + view.y.lower + view.y.upper)
               ? QString()
               : "the zoom is no number";
}

} // namespace

class TestRandomInput : public QObject
{
    Q_OBJECT

private slots:
    // The offscreen platform's warnings about what it cannot do would bury a failure.
    void initTestCase()
    {
        static QtMessageHandler next = nullptr;
        next = qInstallMessageHandler(
            [](QtMsgType type, const QMessageLogContext &context, const QString &text) {
                if (!text.startsWith(u"This plugin does not support"))
                    next(type, context, text);
            });
    }

    void init() { startAsNewUser(); }

    void isSurvived_data()
    {
        QTest::addColumn<QString>("view");
        QTest::addColumn<QString>("panel");
        for (const View &view : allViews())
            QTest::newRow(qPrintable(view.name)) << view.name << QString();
        for (const char *panel : {"runs", "findings", "inspector", "problems"})
            QTest::newRow(panel) << "layers" << panel;
    }

    void isSurvived()
    {
        QFETCH(QString, view);
        QFETCH(QString, panel);
        WindowDriver driver(filesOfEveryView() << writeScratch("cut.csv", "name,ms\na,1\n\"b"));
        driver.showView(view);
        // A view of one run needs one that fills it.
        const View shown = driver.window.currentPage()->view();
        const RunViews runs = driver.window.workspace()->runs();
        QVERIFY(shown.fits(runs));
        const auto fitting = std::ranges::find_if(
            runs.rbegin(), runs.rend(), [&](const RunView &run) { return shown.fits({run}); });
        if (fitting != runs.rend())
            driver.window.selection()->setRun(fitting->id);
        driver.settle();

        auto *dock = panel.isEmpty() ? nullptr : driver.window.findChild<QDockWidget *>(panel);
        QVERIFY(panel.isEmpty() || dock);
        RandomUser user(QTest::currentDataTag());
        constexpr int actions = 100;
        for (int action = 0; action < actions; ++action) {
            // Shortcuts switch views, and close runs.
            if (driver.window.workspace()->runs().isEmpty())
                driver.window.open(filesOfEveryView());
            if (driver.window.currentPage()->view().name != view)
                driver.trigger("show-" + view);
            if (dock)
                dock->show();
            user.actIn(dock ? dock->widget() : driver.window.currentPage());
            // The others find the view still at work.
            if (action % 3 == 0) {
                driver.settle();
                QCOMPARE(faultInPage(*driver.window.currentPage()), "");
            }
        }
        driver.settle();
    }

    void unfoldingARunDoesNothing()
    {
        WindowDriver driver({fixturePath("pytorch/gpu-training.json")});
        auto *panel = driver.window.findChild<RunsPanel *>();
        const QModelIndex file = panel->model()->index(0, 0);
        driver.clickRow(panel, panel->model()->index(0, 0, file));
        for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Asterisk})
            QTest::keyClick(panel, key);
        QVERIFY(panel->isExpanded(file));
    }

    void zoomingStopsWhereNumbersEnd()
    {
        WindowDriver driver({samplePaths().first()});
        driver.showView("roofline");
        for (const Qt::Key key : {Qt::Key_Minus, Qt::Key_Plus}) {
            for (int count = 0; count < 300; ++count) {
                QTest::keyClick(driver.chart(), key);
                QTest::keyClick(driver.chart(), Qt::Key_Left);
            }
            const Viewport view = driver.chart()->plot().viewport();
            for (const Range range : {view.x, view.y})
                QVERIFY(range.lower > 1e-30 && range.lower < range.upper && range.upper < 1e30);
            const QPointF mark = driver.chart()->plot().positionOf(0, 0);
            QVERIFY(std::isfinite(mark.x() + mark.y()));
        }
    }
};

QTEST_MAIN(TestRandomInput)
#include "tst_randominput.moc"
