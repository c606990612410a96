// Workspaces, reloading, and what the window remembers.

#include "welcomepage.h"
#include "windowdriver.h"
#include "workspacedocument.h"

#include <QAccessible>
#include <QCheckBox>
#include <QClipboard>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QListWidget>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QString copyOf(const QString &fixture, const QString &path)
{
    return writeScratch(path, readFile(fixturePath(fixture)));
}

QStringList labelsIn(WindowDriver &driver)
{
    QStringList labels;
    for (const RunView &run : driver.window.workspace()->runs())
        labels += run.label;
    return labels;
}

} // namespace

class TestDesktop : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void storedWorkspaceOpensAsItWasLeft()
    {
        WindowDriver driver({fixturePath("stored/version1.layerscope")});
        QCOMPARE(labelsIn(driver), QStringList({"Board F", "slow", "narrow", "A100, toy, batch 4",
                                                "A100, toy, batch 2", "Pasted text 1"}));
        VERIFY_CONTAINS(driver.headline(), "Batch 2 is best under 5 ms");
        QCOMPARE(driver.find<QComboBox>("metric")->currentText(), "Throughput");
        QCOMPARE(driver.window.selection()->layers(), QList{1});
        driver.showView("layers");
        QCOMPARE(driver.cellText(0, "name"), "conv2d");
        QVERIFY(driver.table()->isColumnHidden(driver.table()->tableModel()->columnOf("flops")));
        driver.showView("diff");
        VERIFY_CONTAINS(driver.find<QComboBox>("old")->currentText(), "batch 2");
        QVERIFY(!driver.window.isWindowModified());
    }

    void savedWorkspaceMovesWithItsFiles()
    {
        {
            WindowDriver driver({copyOf("autotvm/three-devices.log", "project/data/log")});
            driver.correct("device", "Board F");
            driver.press(Qt::Key_B, Qt::ControlModifier);
            driver.type(driver.find<QLineEdit>("filter"), "3x3");
            QApplication::clipboard()->setText("name,ms\na,1\n");
            driver.trigger("paste");
            driver.saveWorkspace(scratchPath("project/work.layerscope"));
            QCOMPARE(driver.window.windowTitle(), "work[*] — Layerscope");
        }
        QVERIFY(QDir().rename(scratchPath("project"), scratchPath("moved")));
        const QByteArray saved = readFile(scratchPath("moved/work.layerscope"));
        QVERIFY(saved.contains("\"path\": \"data/log\""));

        WindowDriver driver({scratchPath("moved/work.layerscope")});
        QCOMPARE(labelsIn(driver), QStringList({"Board F", "slow", "narrow", "Pasted text 1"}));
        QCOMPARE(driver.window.workspace()->baseline(), driver.window.workspace()->runs()[0].id);
        QCOMPARE(driver.find<QLineEdit>("filter")->text(), "3x3");
        driver.press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(readFile(scratchPath("moved/work.layerscope")), saved);
    }

    void missingFileKeepsItsSettingsUntilItIsLocated()
    {
        const QString workspace = scratchPath("lost/work.layerscope");
        {
            WindowDriver driver({copyOf("autotvm/three-devices.log", "lost/log"),
                                 copyOf("csv/own-sheet.csv", "lost/sheet")});
            driver.correct("device", "Board F");
            driver.window.selection()->select({driver.window.workspace()->runs()[1].id, {1}});
            driver.saveWorkspace(workspace);
        }
        QVERIFY(QFile::remove(scratchPath("lost/log")) && QFile::remove(scratchPath("lost/sheet")));
        copyOf("csv/own-sheet.csv", "found/sheet");
        WindowDriver(QStringList{workspace}).window.findChild<WorkspaceDocument *>()->save();

        WindowDriver driver({workspace});
        const auto *missing = driver.window.findChild<QLabel *>("missing");
        QVERIFY(missing->isVisible());
        VERIFY_CONTAINS(missing->text(), "lost/log was not found");
        driver.onFileDialog(copyOf("autotvm/three-devices.log", "found/renamed"));
        driver.click(driver.window.findChild<QPushButton *>("locate"), {5, 5});
        QCOMPARE(labelsIn(driver).size(), 5);
        QCOMPARE(labelsIn(driver).first(), "Board F");
        QCOMPARE(driver.window.selection()->run()->label, "slow");
        QCOMPARE(driver.window.selection()->layers(), QList{1});
        QVERIFY(!missing->isVisible());
        QVERIFY(driver.window.workspace()->problems().isEmpty());
        QVERIFY(driver.window.isWindowModified());
    }

    void newerWorkspaceLeavesTheOpenFiles()
    {
        WindowDriver driver({fixturePath("csv/own-sheet.csv")});
        QString message;
        driver.onDialog([&](QWidget *dialog) {
            message = qobject_cast<QMessageBox *>(dialog)->text();
            dialog->close();
        });
        driver.window.open({writeScratch("newer.layerscope", "{\"layerscope_workspace\": 99}")});
        VERIFY_CONTAINS(message, "from a newer Layerscope");
        QCOMPARE(labelsIn(driver).size(), 2);
    }

    void unsavedChangesAreAskedAbout()
    {
        WindowDriver driver({fixturePath("csv/own-sheet.csv")});
        QVERIFY(!driver.window.isWindowModified());
        driver.correct("model", "mine");
        QVERIFY(driver.window.isWindowModified());
        driver.onQuestion(QMessageBox::Cancel);
        QVERIFY(!driver.window.close());
        driver.settle();

        const QString path = scratchPath("asked.layerscope");
        driver.saveWorkspace(path);
        driver.showView("scaling");
        QVERIFY(!driver.window.isWindowModified());
        driver.find<QDoubleSpinBox>("budget_ms")->setValue(12);
        driver.onQuestion(QMessageBox::Save);
        driver.press(Qt::Key_W, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(readFile(path).contains("\"budget_ms\": 12"));
        QVERIFY(driver.window.findChild<WelcomePage *>()->isVisible());
    }

    void anotherWindowsChangesAreNotLostUnasked()
    {
        const QString path = scratchPath("both.layerscope");
        WindowDriver first({fixturePath("csv/own-sheet.csv")});
        first.saveWorkspace(path);
        {
            WindowDriver second({path});
            second.correct("model", "theirs");
            QVERIFY(second.window.findChild<WorkspaceDocument *>()->save());
        }
        first.onQuestion(QMessageBox::Cancel);
        QVERIFY(!first.window.findChild<WorkspaceDocument *>()->save());
        QVERIFY(readFile(path).contains("theirs"));
    }

    void growingLogKeepsTheSelection()
    {
        const QByteArray log = readFile(fixturePath("autotvm/three-devices.log"));
        const QByteArrayList lines = log.split('\n');
        WindowDriver driver({writeScratch("live.log", lines[1] + '\n')});
        driver.correct("device", "mine");
        driver.clickRow(driver.table(), driver.table()->model()->index(0, 0));
        QCOMPARE(driver.cellText(0, "time_s"), "3.000 ms");

        writeScratch("live.log", lines[1] + '\n' + lines[2] + '\n');
        QTRY_COMPARE_WITH_TIMEOUT(driver.cellText(0, "time_s"), "1.000 ms", 60'000);
        QCOMPARE(driver.table()->pickedRows(), QList{0});

        driver.trigger("watch");
        writeScratch("live.log", log);
        driver.press(Qt::Key_F5);
        QCOMPARE(labelsIn(driver), QStringList({"mine", "slow", "narrow"}));
        QCOMPARE(driver.table()->pickedRows(), QList{0});

        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.press(Qt::Key_F5);
        QCOMPARE(labelsIn(driver), QStringList({"slow", "narrow"}));
        QFile::remove(scratchPath("live.log"));
        driver.press(Qt::Key_F5);
        QCOMPARE(labelsIn(driver).size(), 2);
        VERIFY_CONTAINS(driver.window.workspace()->problems().value(0).text(), "cannot open");
    }

    void reloadingRetriesFailedFilesAndFindsNewOnes()
    {
        writeScratch("growing/a.csv", "name,ms,device\na,1,first\n");
        writeScratch("growing/b.csv", "name,ms,device\na,1,closed\n");
        WindowDriver driver(
            {scratchPath("growing"), writeScratch("unfinished.csv", ""), scratchPath("late.csv")});
        QCOMPARE(labelsIn(driver), QStringList({"first", "closed"}));
        driver.window.workspace()->close({driver.window.workspace()->runs()[1].id});

        writeScratch("growing/c.csv", "name,ms,device\na,1,added\n");
        writeScratch("unfinished.csv", "name,ms,device\na,1,finished\n");
        writeScratch("late.csv", "name,ms,device\na,1,late\n");
        driver.press(Qt::Key_F5);
        QCOMPARE(labelsIn(driver), QStringList({"first", "finished", "late", "added"}));
        QCOMPARE(driver.window.selection()->run()->label, "first");
        QVERIFY(driver.window.workspace()->problems().isEmpty());
    }

    void windowTakesAssignments()
    {
        WindowDriver driver;
        driver.window.open({writeScratch("bare.csv", "name,time\na,7\n")}, {},
                           {"time-unit=us", "device=Board"});
        driver.settle();
        QCOMPARE(labelsIn(driver), QStringList{"Board"});
        QCOMPARE(driver.cellText(0, "time_s"), "7.000 µs");

        // They are for that opening only.
        driver.window.open({writeScratch("other.csv", "name,ms,device\na,7,Other\n")});
        driver.settle();
        QCOMPARE(labelsIn(driver), QStringList({"Board", "Other"}));
    }

    void nextLaunchRemembers()
    {
        {
            WindowDriver driver({folderOfJsonFixtures("tensorrt")});
            QCOMPARE(labelsIn(driver),
                     QStringList({"half.profile.json, batch 2", "single.profile.json"}));
            QVERIFY(driver.window.workspace()->awaitedSources().isEmpty());
            driver.table()->setColumnShown("share", false);
            driver.window.findChild<QDockWidget *>("findings")->close();
            driver.trigger("dark");
            driver.press(Qt::Key_W, Qt::ControlModifier | Qt::ShiftModifier);
            QVERIFY(driver.window.close());
        }
        QApplication::setPalette(QPalette());
        WindowDriver driver;
        driver.window.greet();
        driver.settle();
        QVERIFY(driver.window.palette().base().color().lightness() < 60);
        auto *recent = driver.window.findChild<QListWidget *>("recent");
        QVERIFY(recent->isVisible());
        driver.click(recent->viewport(), recent->visualItemRect(recent->item(0)).center());
        QCOMPARE(labelsIn(driver).size(), 2);
        QVERIFY(driver.table()->isColumnHidden(driver.table()->tableModel()->columnOf("share")));
        QVERIFY(driver.window.findChild<QDockWidget *>("inspector")->isVisible());
        QVERIFY(!driver.window.findChild<QDockWidget *>("findings")->isVisible());
        driver.trigger("system");
        QVERIFY(driver.window.palette().base().color().lightness() > 200);
    }

    void tabReachesEveryControlAndEachHasAName()
    {
        WindowDriver driver({fixturePath("stored/version1.layerscope")});
        for (const View &view : allViews()) {
            driver.showView(view.name);
            if (view.name == u"tuning")
                driver.click(driver.find<QCheckBox>("knobs"), {8, 8});
            if (view.name == u"timeline" && driver.window.currentPage()->chart()->isVisible())
                driver.click(driver.find<QCheckBox>("totals"), {8, 8});
            QWidgetList reached;
            for (driver.table()->setFocus(); !reached.contains(QApplication::focusWidget());
                 driver.press(Qt::Key_Tab))
                reached += QApplication::focusWidget();
            for (QWidget *widget : std::as_const(reached))
                QVERIFY2(!QAccessible::queryAccessibleInterface(widget)
                              ->text(QAccessible::Name)
                              .isEmpty(),
                         widget->metaObject()->className());
            for (QWidget *widget : driver.window.findChildren<QWidget *>()) {
                if (widget->isVisible() && widget->isEnabled() && !widget->focusProxy()
                    && (widget->focusPolicy() & Qt::TabFocus) != 0)
                    QVERIFY2(reached.contains(widget), widget->metaObject()->className());
            }
            // The docks follow the view.
            QCOMPARE(reached.value(1)->accessibleName(), "Runs");
        }
    }
};

QTEST_MAIN(TestDesktop)
#include "tst_desktop.moc"
