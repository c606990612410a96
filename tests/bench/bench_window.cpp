// Times the real window: bench_window TRACE SHEET MILLION_TRIAL_LOG MODEL SNAPSHOT [PART]

#include "../gui/windowdriver.h"
#include "chartexport.h"
#include "memoryuse.h"
#include "platform.h"
#include "resources.h"
#include "timelinewidget.h"
#include "tracepipeline.h"

#include <QCheckBox>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QProcess>
#include <QRandomGenerator>
#include <QToolButton>
#include <QWindow>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

void report(const char *what, double value, const char *unit = "ms")
{
    std::printf("window: %s: %.*f %s\n", what, value < 10 ? 1 : 0, value, unit);
    std::fflush(stdout);
}

// Until the window has caught up and is painted.
double timed(WindowDriver &driver, const std::function<void()> &action)
{
    QElapsedTimer timer;
    timer.start();
    action();
    QApplication::processEvents();
    while (driver.window.isBusy())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
    driver.window.repaint();
    return timer.nsecsElapsed() / 1e6;
}

double medianOf(const std::function<double(int round)> &measure)
{
    QList<double> values;
    for (int round = 0; round < 5; ++round)
        values += measure(round);
    std::ranges::sort(values);
    return values[2];
}

// The longest time for which the event loop did not run, until the window has caught up.
double longestPause(WindowDriver &driver, const std::function<void()> &action)
{
    QElapsedTimer sinceTick;
    qint64 longestNs = 0;
    QEventLoop loop;
    QTimer ticks;
    int idleTicks = 0;
    QObject::connect(&ticks, &QTimer::timeout, &loop, [&] {
        longestNs = std::max(longestNs, sinceTick.nsecsElapsed());
        sinceTick.start();
        if (!driver.window.isBusy() && ++idleTicks > 50)
            loop.quit();
    });
    sinceTick.start();
    ticks.start(2);
    action();
    loop.exec();
    return longestNs / 1e6;
}

// Opens the files, and then every view that they can fill.
void measurePauses(WindowDriver &driver, const QByteArray &what, const QStringList &paths)
{
    driver.window.resize(1920, 1080);
    report(what + ", longest pause on opening",
           longestPause(driver, [&] { driver.window.open(paths); }));
    for (const View &view : allViews()) {
        if (view.fits(driver.window.workspace()->runs()))
            report(what + ", longest pause in " + view.name.toUtf8(), longestPause(driver, [&] {
                       driver.window.findChild<QAction *>("show-" + view.name)->trigger();
                   }));
    }
}

// What main() does, up to the first painted chart.
int showFirstChart()
{
    MainWindow window;
    window.greet();
    window.show();
    while (!window.currentPage()->chart()->isVisible()
           || window.currentPage()->chart()->spec().isEmpty()
           || !window.windowHandle()->isExposed())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
    window.repaint();
    std::puts("shown");
    return std::fflush(stdout);
}

double launch(int)
{
    QElapsedTimer timer;
    timer.start();
    QProcess child;
    child.start(QCoreApplication::applicationFilePath(), {"--first-chart"});
    child.waitForReadyRead();
    const double milliseconds = timer.nsecsElapsed() / 1e6;
    child.waitForFinished();
    return milliseconds;
}

void measureLoading(const QByteArray &what, const QString &path)
{
    WindowDriver driver;
    measurePauses(driver, what, {path});
    driver.find<QPlainTextEdit>("sql")->setPlainText("select * from events");
    report(what + ", longest pause in a query of all events",
           longestPause(driver, [&] { driver.find<QPushButton>("runQuery")->click(); }));
    driver.window.open({path});
    QTest::qWait(300);
    report(what + ", cancel, until the window is free", timed(driver, [&] {
               driver.window.findChild<QToolButton *>("cancelLoading")->click();
           }));

    report(what + ", cancel, until the reading stops", medianOf([&](int round) {
               QElapsedTimer timer;
               timer.start();
               const int afterMs = 100 + 200 * round;
               load(path, {.progress = [&](double) { return !timer.hasExpired(afterMs); }});
               return timer.nsecsElapsed() / 1e6 - afterMs;
           }));
}

void measureLargeTable(const QString &path)
{
    WindowDriver driver;
    measurePauses(driver, "25,000 rows", {path});
    driver.showView("layers");
    auto *groupBy = driver.find<QComboBox>("group_by");
    report("25,000 rows, longest pause on ungrouping", longestPause(driver, [&] {
               groupBy->setCurrentIndex(groupBy->findText("Nothing", Qt::MatchContains));
           }));
    for (const char *key : {"time_s", "flops_per_s", "name"}) {
        const int column = driver.table()->tableModel()->columnOf(key);
        const auto click = [&] { emit driver.table()->header()->sectionClicked(column); };
        report(QByteArray("25,000 rows, sort by ") + key,
               medianOf([&](int) { return timed(driver, click); }));
        report(QByteArray("25,000 rows, longest pause in sorting by ") + key,
               longestPause(driver, click));
        while (!driver.table()->tableModel()->sortKey().isEmpty())
            timed(driver, click);
    }
    auto *filter = driver.find<QLineEdit>("filter");
    report("25,000 rows, filter, with the pause for typing", medianOf([&](int round) {
               return timed(driver, [&] { filter->setText(round % 2 == 0 ? "e" : "dense_1"); });
           }));
    report("25,000 rows, clear the filter", timed(driver, [&] { filter->clear(); }));
    for (const int index : {2, 3, 4, 1})
        report("25,000 rows, group by " + groupBy->itemText(index).toLower().toUtf8(),
               medianOf([&](int) {
                   timed(driver, [&] { groupBy->setCurrentIndex(index == 2 ? 3 : 2); });
                   return timed(driver, [&] { groupBy->setCurrentIndex(index); });
               }));
}

void measureMillionTrials(const QString &path)
{
    WindowDriver driver;
    measurePauses(driver, "million trials", {path});
    driver.showView("tuning");
    const ChartSpec &spec = driver.chart()->plot().spec();
    report("scatter, trials drawn", spec.cloud.points.size(), "");
    report("scatter, redraw", medianOf([&](int) {
               return timed(driver, [&] { QTest::keyClick(driver.chart(), Qt::Key_Left); });
           }));
    report("scatter, as SVG", chartFile(spec, {}, ChartFormat::Svg).size() / 1e6, "MB");
    report("scatter, as PDF", chartFile(spec, {}, ChartFormat::Pdf).size() / 1e6, "MB");
}

// Each launch comes with three nested operators and a kernel; the gaps between kernels add to that.
RunView runOfEvents(int launches, qint64 launchesPerStep = 1000)
{
    TraceBuilder builder;
    constexpr quint32 names = 200;
    for (quint32 name = 0; name < names; ++name) {
        builder.addLabel({QString("aten::operator_%1").arg(name), EventKind::Operator});
        builder.addLabel({QString("void at::kernel_%1<float>(float*)").arg(name), EventKind::Kernel,
                          KernelCategory(name % 8)});
    }
    const quint32 launch = builder.addLabel(labelOfApiCall("cudaLaunchKernel"));
    const quint32 step = builder.addLabel(labelOfStep("step"));
    const LaneId thread = builder.addThread("thread");
    const LaneId stream = builder.stream("0", "7");
    QRandomGenerator random(1);
    constexpr qint64 periodNs = 25'000;
    for (qint64 index = 0; index < launches; ++index) {
        const qint64 nowNs = periodNs * index;
        for (qint64 depth = 0; depth < 3; ++depth)
            builder.add(thread, 2 * random.bounded(names),
                        {nowNs + 1000 * depth, nowNs + 20'000 - 1000 * depth});
        const EventIds ids{quint32(index + 1)};
        builder.add(thread, launch, {nowNs + 6000, nowNs + 10'000}, ids);
        builder.add(stream, 2 * random.bounded(names) + 1,
                    {nowNs + 12'000, nowNs + 12'000 + random.bounded(periodNs)}, ids);
        if (index % launchesPerStep == 0)
            builder.add(thread, step, {nowNs, nowNs + launchesPerStep * periodNs});
    }
    return {.profile = std::make_shared<const Profile>(),
            .run = std::make_shared<const Run>(analyseTrace(std::move(builder)))};
}

double slowestFrame(QWidget *widget, Qt::Key zoomIn, Qt::Key left, Qt::Key right)
{
    double slowest = 0;
    for (int zoom = 0; zoom < 55; ++zoom) {
        QTest::keyClick(widget, zoomIn);
        slowest = std::max(slowest, medianOf([&](int round) {
                               QElapsedTimer timer;
                               timer.start();
                               QTest::keyClick(widget, round % 2 == 0 ? left : right);
                               // A chart queues its layout, which then queues the painting.
                               QApplication::processEvents();
                               QApplication::processEvents();
                               return timer.nsecsElapsed() / 1e6;
                           }));
    }
    return slowest;
}

void measureTimeline()
{
    const RunView run = runOfEvents(2'000'000);
    double events = 0;
    double bytes = 0;
    for (const Lane &lane : run.run->timeline->lanes) {
        events += lane.events.size();
        bytes += lane.events.capacity() * sizeof(TimelineEvent);
        for (const Lane::Row &row : lane.rows) {
            bytes += row.positions.capacity() * sizeof(quint32);
            for (const auto &level : row.levels)
                bytes += level.capacity() * sizeof(EventBundle);
        }
    }
    report("timeline, events", events, "");
    report("timeline, bytes an event", bytes / events, "");

    TimelineWidget widget;
    widget.resize(1920, 800);
    widget.setSpec({.timeline = {.run = run,
                                 .events = run.run->timeline,
                                 .lanes = shownLanes(*run.run->timeline)}});
    widget.show();
    if (!QTest::qWaitForWindowExposed(&widget))
        qFatal("the timeline was not shown");
    report("timeline, a frame of panning at the slowest zoom",
           slowestFrame(&widget, Qt::Key_W, Qt::Key_A, Qt::Key_D));
}

void measureSnapshot(const QString &path)
{
    measureLoading("1 GB snapshot", path);
    WindowDriver driver;
    driver.window.resize(1920, 1080);
    timed(driver, [&] { driver.window.open({path}); });
    report("snapshot, allocations",
           driver.window.selection()->run()->run->memory.front()->allocations.size(), "");
    report("snapshot, from a click to its owners", medianOf([&](int round) {
               return timed(driver, [&] {
                   QTest::mouseClick(driver.chart(), Qt::LeftButton, {},
                                     driver.chart()->rect().center() + QPoint(50 * round, 0));
               });
           }));
    report("snapshot, a frame of panning at the slowest zoom",
           slowestFrame(driver.chart(), Qt::Key_Plus, Qt::Key_Left, Qt::Key_Right));
}

// From the options to the answer and its chart. The last answer stays alive, as it does in the
// window.
void measureWhatIf()
{
    const RunViews runs = {runOfEvents(200'000, 20'000)};
    Answer answer;
    const auto ask = [&](const QVariantMap &state) {
        QElapsedTimer timer;
        timer.start();
        answer = answerOn("whatif", runs, state);
        if (answer.chart().isEmpty())
            qFatal("%s", qPrintable(answer.main().caption().headline));
        return timer.nsecsElapsed() / 1e6;
    };
    report("what if, a million events, the first answer", ask({}));
    report("what if, a million events, another factor", medianOf([&](int round) {
               return ask({{"faster", QStringList(QString("kernel_1=%1").arg(round + 2))}});
           }));
    report("what if, a million events, with graphs too", medianOf([&](int round) {
               return ask({{"faster", QStringList(QString("kernel_1=%1").arg(round + 2))},
                           {"assume", QStringList("graphs")}});
           }));
}

// From the query to its result, on events that are in memory.
void measureQueries()
{
    const RunViews runs = {runOfEvents(200'000, 20'000)};
    for (const auto &[what, sql] :
         {std::pair("grouping by name",
                    "select name, count(*), sum(time_s) from events group by name"),
          {"joining kernels to launches", "select avg(k.start_s - e.start_s) from kernels k join "
                                          "events e on e.id = k.launch_id"}}) {
        report(QByteArray("query, a million events, ") + what, medianOf([&, sql = sql](int) {
                   QElapsedTimer timer;
                   timer.start();
                   if (answerOn("query", runs, {{"running", true}, {"sql", sql}}).main().rowCount()
                       == 0)
                       qFatal("the query failed");
                   return timer.nsecsElapsed() / 1e6;
               }));
    }
}

void measureGraph(const QString &path)
{
    WindowDriver driver;
    measurePauses(driver, "graph of 10,000 nodes", {path});
    driver.showView("graph");
    auto *openAll = driver.find<QCheckBox>("open_all");
    report("graph of 10,000 nodes, laid out and shown",
           medianOf([&](int) { return timed(driver, [&] { openAll->toggle(); }); }));
    report("graph, a frame of scrolling", medianOf([&](int) {
               return timed(driver, [&] {
                   QTest::keyClick(driver.window.currentPage()->chart(), Qt::Key_PageDown);
               });
           }));
}

void measureManyFiles()
{
    QStringList paths;
    for (int copy = 0; copy < 50; ++copy)
        paths += writeScratch(QString("copy%1").arg(copy),
                              readFile(samplePaths().at(copy % samplePaths().size())));
    WindowDriver driver;
    measurePauses(driver, "50 files", paths);
    report("50 files, runs", driver.window.workspace()->runs().size(), "");
    driver.showView("layers");
    report("50 files, select a layer", timed(driver, [&] {
               driver.window.selection()->select({driver.window.selection()->run()->id, {3}});
           }));
}

} // namespace

int main(int argc, char *argv[])
{
    Platform::prepareProcess();
    const QApplication application(argc, argv);
    startAsNewUser();
    const QStringList arguments = QApplication::arguments();
    if (arguments.contains("--first-chart"))
        return showFirstChart();
    if (arguments.size() < 6)
        qFatal("usage: bench_window TRACE SHEET MILLION_TRIAL_LOG MODEL SNAPSHOT [PART]");
    const QList<std::pair<QString, std::function<void()>>> parts = {
        {"launch", [] { report("launch to the first chart", medianOf(launch)); }},
        {"trace", [&] { measureLoading("1 GB trace", arguments[1]); }},
        {"rows", [&] { measureLargeTable(arguments[2]); }},
        {"trials", [&] { measureMillionTrials(arguments[3]); }},
        {"timeline", measureTimeline},
        {"whatif", measureWhatIf},
        {"query", measureQueries},
        {"graph", [&] { measureGraph(arguments[4]); }},
        {"snapshot", [&] { measureSnapshot(arguments[5]); }},
        {"files", measureManyFiles}};
    for (const auto &[name, measure] : parts) {
        if (arguments.value(6, name) == name)
            measure();
    }
    return 0;
}
