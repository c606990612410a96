#include "timelinewidget.h"
#include "windowdriver.h"

#include <QPlainTextEdit>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

class QueryDriver : public WindowDriver
{
public:
    explicit QueryDriver(const QString &path = fixturePath("pytorch/input-bound.json"))
        : WindowDriver({path})
    {
        showView("query");
    }

    QPlainTextEdit *editor() const { return find<QPlainTextEdit>("sql"); }
    void start(const QString &sql) const
    {
        editor()->setPlainText(sql);
        find<QPushButton>("runQuery")->click();
    }
    void run(const QString &sql)
    {
        start(sql);
        settle();
    }
};

} // namespace

class TestQueryPage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void opensOnTheSchemaAndMarksAMistake()
    {
        QueryDriver driver;
        QVERIFY(driver.editor()->hasFocus());
        QCOMPARE(driver.cellText(1, "name"), "kernels");
        driver.run("select nam from events");
        VERIFY_CONTAINS(driver.headline(), "no such column: nam");
        QCOMPARE(driver.editor()->extraSelections().at(0).cursor.selectedText(), "nam");
    }

    void aResultShowsItsEventsInTheTimeline()
    {
        QueryDriver driver;
        driver.run("select id, time_s from kernels where category = 'communication'");
        QCOMPARE(driver.cellText(0, "time_s"), "200.0 µs");
        driver.click(driver.find<QPushButton>("showEvents"), {8, 8});
        auto *canvas = driver.window.findChild<TimelineWidget *>();
        QVERIFY(canvas->isVisible());
        const Timeline &timeline = *canvas->spec().timeline.events;
        QCOMPARE(
            canvas->state().highlighted.at(timeline.laneIndexOf(canvas->state().picked)).size(),
            4U);
        canvas->showMatch(Direction::Forward);
        QCOMPARE(timeline.event(canvas->state().picked).startNs, 2'700'000);
        QCOMPARE(driver.find<QLabel>("matchPlace")->text(), "2 of 4");
    }

    void anEndlessQueryIsCancelledAndNeverRunsByItself()
    {
        const QString endless =
            "with recursive n(i) as (select 1 union all select i from n) select count(*) from n";
        const QString workspace = scratchPath("asked.layerscope");
        {
            QueryDriver driver;
            driver.run("select 1");
            driver.start(endless);
            QTRY_VERIFY(driver.headline().startsWith("Working"));
            driver.find<QPushButton>("cancelQuery")->click();
            driver.settle();
            driver.saveWorkspace(workspace);
        }
        QByteArray saved = readFile(workspace);
        QVERIFY(saved.contains(R"("running": false)"));
        writeScratch("asked.layerscope",
                     saved.replace(R"("running": false)", R"("running": true)"));
        const QueryDriver driver(workspace);
        QCOMPARE(driver.editor()->toPlainText(), endless);
        QCOMPARE(driver.window.currentPage()->state()["history"].toStringList(),
                 QStringList({endless, "select 1"}));
        QCOMPARE(runProgram({"query", workspace}).status, 0);
        QCOMPARE(runProgram({"report", workspace, "-o", scratchPath("asked.html")}).status, 0);
    }
};

QTEST_MAIN(TestQueryPage)
#include "tst_querypage.moc"
