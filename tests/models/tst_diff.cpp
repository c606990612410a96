#include "diff/diffchart.h"
#include "diff/gate.h"
#include "tablewriter.h"
#include "testing.h"

#include <QAbstractItemModelTester>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

Diff diffOf(const QByteArray &header, const QByteArray &oldRows, const QByteArray &newRows)
{
    const RunViews runs = runsOf(
        {loadText(header + '\n' + oldRows).profile, loadText(header + '\n' + newRows).profile});
    return diffRuns(runs[0], runs[1]);
}

} // namespace

class TestDiff : public QObject
{
    Q_OBJECT

private slots:
    void matchesByNameThenByWorkload()
    {
        const Diff diff = diffOf("name,ms,workload,workload_batch",
                                 "a,1,,\na,2,,\nold,4,dense in=8 out=5,1\ngone,8,,\n",
                                 "new,7,dense in=8 out=5,1\na,1,,\na,4,,\nextra,1,,\n");
        QCOMPARE(diff.matched, 3);
        QStringList names;
        for (const Diff::Change &change : diff.changes)
            names += change.name;
        QCOMPARE(names, QStringList({"new", "a", "extra", "a", "gone"}));
        QCOMPARE(diff.changes[1].oldRow, 1);
        VERIFY_NEAR(diff.growth(), -2.0 / 15);

        for (const qsizetype rows : {5, 2}) {
            DiffModel model(diff, DiffModel::Order::MostLostFirst, rows);
            const QAbstractItemModelTester tester(&model);
            QCOMPARE(model.rowCount(), rows);
            double sum = 0;
            for (const int row : model.orderedRows())
                sum += model.cell(row, "change_s").value.toDouble();
            VERIFY_NEAR(sum, -0.002);
        }
    }

    void noiseIsMarkedOnlyWhereItWasMeasured()
    {
        const Diff diff =
            diffOf("name,time_s,spread_s", "a,10,3\nb,10,3\nc,10,\n", "a,21,4\nb,19,4\nc,11,1\n");
        QCOMPARE(diff.changes[0].isWithinNoise, false);
        QCOMPARE(diff.changes[1].isWithinNoise, true);
        QVERIFY(!diff.changes[2].isWithinNoise);
    }

    void headlineBlamesNoNoise()
    {
        const auto headline = [](const QByteArray &newRows) {
            return DiffModel(diffOf("name,time_s,spread_s", "a,10,3\nb,10,0\n", newRows))
                .caption()
                .headline;
        };
        VERIFY_CONTAINS(headline("a,15,3\nb,11,0\n"),
                        "(+30.0%). Beyond the noise, b added most: 1.000 s.");
        QVERIFY(headline("a,15,3\nb,9,0\n").endsWith("(+20.0%)."));
    }

    void onlyGainsAreChartedAsFaster()
    {
        const auto legend = [](const QByteArray &newRows) {
            QStringList entries;
            for (const ChartSeries &series :
                 diffChart(DiffModel(diffOf("name,ms", "a,2\nb,2\nc,2\n", newRows))).series)
                entries += QString("%1(%2)").arg(series.name).arg(series.points.size());
            return entries.join(", ");
        };
        QCOMPARE(legend("a,2\nb,2\nc,2\n"), "(1)");
        QCOMPARE(legend("a,3\nb,1\nc,2\n"), "Slower(1), Faster(1), (1)");
    }

    void largestChangeComesFirstAndTheUnchangedFold()
    {
        DiffModel model(diffOf("name,ms", "a,2\nb,9\nc,2\nd,3\ne,4\n", "a,2\nb,4\nc,3\nd,3\ne,7\n"),
                        DiffModel::Order::LargestChangeFirst);
        const QAbstractItemModelTester tester(&model);
        QStringList names;
        for (int row = 0; row < model.rowCount(); ++row)
            names += model.index(row, 0).data().toString();
        QCOMPARE(names, QStringList({"b", "e", "c", "2 layers unchanged or within noise"}));
        QCOMPARE(model.rowCount(model.index(3, 0)), 2);
        QCOMPARE(diffChart(model).y.categories, names.first(3) << "The other 2 together");
        // Files list every layer, and nothing else.
        QCOMPARE(toCsv(model, {0}), "name\nb\ne\nc\na\nd\n");
    }

    void gate()
    {
        const auto verdict = [](const QByteArray &newRows) {
            return judge(diffOf("name,ms,pass,batch", "a,100,inference,1\n", newRows), 0.05)
                .outcome;
        };
        QCOMPARE(verdict("a,105,inference,1\n"), Verdict::Outcome::Passes);
        QCOMPARE(verdict("a,105.1,inference,1\n"), Verdict::Outcome::Regressed);
        QCOMPARE(verdict("a,50,training,1\n"), Verdict::Outcome::CannotJudge);
        QCOMPARE(verdict("a,50,inference,2\n"), Verdict::Outcome::CannotJudge);
        QCOMPARE(verdict("other,50,inference,1\n"), Verdict::Outcome::CannotJudge);
        QCOMPARE(verdict("a,50,inference,1\nb,-1,inference,1\n"), Verdict::Outcome::CannotJudge);
    }

    void markdownKeepsNamesAsText()
    {
        const DiffModel model(diffOf("name,ms", "a|`<b>@all,1\n", "a|`<b>@all,2\n"));
        const QString text = toMarkdown(model, shownColumns(model));
        VERIFY_CONTAINS(text, "| `a\\|'<b>@all` | 1.000 ms | 2.000 ms | +1.000 ms | +100.0% |");
        VERIFY_CONTAINS(text, "a\\|\\`\\<b\\>@&#8203;all added most");
    }
};

QTEST_GUILESS_MAIN(TestDiff)
#include "tst_diff.moc"
