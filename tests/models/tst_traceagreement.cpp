// Headline, tables, timeline, findings and report, held to the same figures on every trace.

#include "findings.h"
#include "report.h"
#include "testing.h"
#include "timelinesummary.h"
#include "traces.h"

#include <QDirIterator>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

double sumOf(const TableModel &table, const QString &key, const QString &category = {})
{
    double sum = 0;
    for (int row = 0; row < table.rowCount(); ++row) {
        if (category.isEmpty() || table.cell(row, "category").value == category)
            sum += table.cell(row, key).value.toDouble();
    }
    return sum;
}

bool isSameTime(double a, double b)
{
    return std::abs(a - b) < 1e-9;
}

} // namespace

class TestTraceAgreement : public QObject
{
    Q_OBJECT

private slots:
    void allViewsTellOneStory_data()
    {
        QTest::addColumn<QString>("path");
        for (QDirIterator files(fixturePath({}), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const ProfilePtr profile = load(files.next()).profile;
            if (!profile->runs.empty() && profile->runs.front().timeline)
                QTest::newRow(qPrintable(files.filePath().section(u'/', -2))) << files.filePath();
        }
    }

    void allViewsTellOneStory()
    {
        QFETCH(const QString, path);
        const RunViews runs = {runsOf({load(path).profile}).first()};
        const Run &run = *runs.first().run;
        const Answer steps = answerOn("steps", runs);
        const QString headline = steps.main().caption().headline;
        QCOMPARE(answerOn("timeline", runs).main().caption().headline, headline);

        std::vector<double> timesS;
        double idleS = 0;
        for (int row = 0; row < steps.main().rowCount(); ++row) {
            const auto cell = [&](const char *key) { return steps.main().cell(row, key).value; };
            const Answer timeline = answerOn("timeline", runs, {{"step", row + 1}});
            QVERIFY2(isSameTime(sumOf(timeline.main(), "time_s", "idle"),
                                cell("idle_s").toDouble() + cell("unknown_s").toDouble()),
                     qPrintable(cell("name").toString()));
            if (cell("counted").toBool() && cell("kind").toString() != u"prefill") {
                timesS.push_back(cell("time_s").toDouble());
                idleS += cell("idle_s").toDouble();
            }
        }
        QCOMPARE(run.stepTimeS.has_value(), !timesS.empty());
        if (run.stepTimeS) {
            const auto count = double(timesS.size());
            VERIFY_NEAR(run.stepTimeS, std::reduce(timesS.begin(), timesS.end()) / count);
            VERIFY_CONTAINS(headline, formatTime(*run.stepTimeS));
            VERIFY_CONTAINS(answerOn("layers", runs).main().caption().headline,
                            formatTime(*run.stepTimeS));
            QVERIFY(isSameTime(sumOf(*steps.table("idle-causes")->model, "time_s"), idleS / count));
            if (idleS / count > 0.1 * *run.stepTimeS)
                VERIFY_CONTAINS(headline, "idle for " + formatTime(idleS / count));
        }

        const QString report = QString::fromUtf8(
            makeReport({.runs = runs, .openRuns = runs}, {}).html([](const ChartSpec &) {
                return QByteArray("<svg/>");
            }));
        for (const char *view : {"layers", "steps", "timeline", "kernels", "memory"}) {
            if (const Answer answer = answerOn(view, runs); answer.isWorthReporting)
                VERIFY_CONTAINS(report, answer.main().caption().headline.toHtmlEscaped());
        }
    }

    void idleTimeBeforeTheFirstKernelIsEverywhere()
    {
        const RunViews runs =
            runsOf({loadEvents(QByteArrayList{range("user_annotation", "ProfilerStep#1", 0, 1000)}
                               + launched(1, 799, "a", 800, 50) + launched(2, 859, "b", 860, 140))
                        .profile});
        VERIFY_CONTAINS(answerOn("steps", runs).main().caption().headline, "idle for 810.0 µs");
        const Answer timeline = answerOn("timeline", runs, {{"step", 1}});
        VERIFY_NEAR(sumOf(timeline.main(), "time_s", "idle"), 810e-6);
        VERIFY_CONTAINS(timeline.main().caption().headline, "idle for 810.0 µs");
        QVERIFY(findingsOf(runs.first(), {}).first().layers.moment->span == TimeSpan(0, 800'000));
    }
};

QTEST_GUILESS_MAIN(TestTraceAgreement)
#include "tst_traceagreement.moc"
