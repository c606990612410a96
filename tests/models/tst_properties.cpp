// What must hold for any input, tried on seeded random ones.

#include "comparison.h"
#include "diff/diff.h"
#include "grouping.h"
#include "layers/layermodel.h"
#include "tablewriter.h"
#include "testing.h"

#include <QRandomGenerator>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// A network as a sheet, with what is known about it from its making.
struct Network
{
    Network(QRandomGenerator &random, const QByteArray &device)
    {
        static const QStringList pieces = {"conv", "=",      "+",   "-",  "@",  "'",    "\"",
                                           ",",    ";",      " ",   "\n", "\t", "<b>",  "µ",
                                           "层",   "\u00a0", "1,5", "#",  "|",  "Total"};
        for (int row = random.bounded(3, 40); row > 0; --row) {
            QString name;
            for (int piece = random.bounded(1, 4); piece > 0; --piece)
                name += pieces[random.bounded(pieces.size())];
            name += QString::number(random.bounded(3));
            const int microseconds = random.bounded(1, 100'000);
            const bool isTimed = names.isEmpty() || random.bounded(10) > 0;
            const int width = names.isEmpty() ? 1 : random.bounded(1, 9);
            sheet += QString("\"%1\",%2,type%3,m%4/m%3,dense in=%5 out=4,1,%6\n")
                         .arg(QString(name).replace('"', "\"\""),
                              isTimed ? QString::number(microseconds) : "",
                              QString::number(random.bounded(4)),
                              QString::number(random.bounded(2)), QString::number(width), device)
                         .toUtf8();
            names += name;
            totalS += isTimed ? microseconds / 1e6 : 0;
        }
    }

    ProfilePtr read() const { return loadText(sheet).profile; }

    QByteArray sheet = "name,us,type,module,workload,workload_batch,device\n";
    QStringList names;
    double totalS = 0;
};

QByteArray trialRecord(int width, int microseconds, bool hasFailed)
{
    return QString(
               "{\"input\": [\"cuda -model=x\", \"dense\", [[\"TENSOR\", [1, %1], \"float32\"], "
               "[\"TENSOR\", [4, %1], \"float32\"]], {}], \"config\": {\"index\": %2}, "
               "\"result\": [[%2e-6], %3, 1, 1]}\n")
        .arg(width)
        .arg(microseconds)
        .arg(hasFailed ? 4 : 0)
        .toUtf8();
}

} // namespace

class TestProperties : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 100; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }

    void init()
    {
        QFETCH_GLOBAL(int, seed);
        m_random.seed(seed);
    }

    void groupsAddUpToTheTotal()
    {
        const Network network(m_random, "A");
        const RunView run = runsOf({network.read()})[0];
        for (const GroupBy groupBy : {GroupBy::Type, GroupBy::Workload, GroupBy::Module}) {
            Figures own;
            Figures outermost;
            for (const Group &group : groupLayers(run, allLayers(run), groupBy)) {
                own += group.own;
                outermost += group.parent < 0 ? group.inclusive : Figures();
            }
            VERIFY_NEAR(own.timeS, network.totalS);
            VERIFY_NEAR(outermost.timeS, network.totalS);
            QCOMPARE(own.layers, network.names.size());
        }
    }

    void ratiosInvertWithTheBaseline()
    {
        const RunViews runs =
            runsOf({Network(m_random, "A").read(), Network(m_random, "B").read()});
        const Ratios there = compareRuns(runs, runs[0].id).standings[1].pairwise;
        const Ratios back = compareRuns(runs, runs[1].id).standings[0].pairwise;
        QVERIFY(there.rows > 0);
        QCOMPARE(there.rows, back.rows);
        VERIFY_NEAR(*there.geomean * *back.geomean, 1);
        VERIFY_NEAR(*there.sum * *back.sum, 1);
    }

    void orderOfTrialsDoesNotMatter()
    {
        QByteArrayList records;
        QMap<qint64, int> best;
        for (int trial = 0; trial < 60; ++trial) {
            const int width = m_random.bounded(1, 7);
            const int microseconds = m_random.bounded(1, 1000);
            const bool hasFailed = m_random.bounded(4) == 0;
            records += trialRecord(width, microseconds, hasFailed);
            if (!hasFailed)
                best[width] = std::min(microseconds, best.value(width, microseconds));
        }
        for (int order = 0; order < 3; ++order) {
            std::ranges::shuffle(records, m_random);
            const ProfilePtr profile = loadText(records.join(), {.chunkBytes = 700}).profile;
            QMap<qint64, int> found;
            for (const Layer &layer : profile->runs.at(0).layers) {
                if (layer.timeS)
                    found[layer.workload->geometry.input.value(0)] = qRound(*layer.timeS * 1e6);
            }
            QCOMPARE(found, best);
            QCOMPARE(profile->recorded.trials, 60);
        }
    }

    void csvRoundTrips()
    {
        const Network network(m_random, "=A <1>");
        LayerModel model(listLayers(runsOf({network.read()})));
        const RunView copy = sheetRuns(toCsv(model, allColumns(model)))[0];
        QStringList names;
        for (const Layer &layer : copy.layers())
            names += layer.name;
        QCOMPARE(names, network.names);
        QCOMPARE(copy.deviceLabel(), "=A <1>");
        VERIFY_NEAR(totalTime(copy), network.totalS);
    }

    void partsOfADiffAddUp()
    {
        const Network before(m_random, "A");
        const Network after(m_random, "A");
        const RunViews runs = runsOf({before.read(), after.read()});
        double lostS = 0;
        qsizetype layers = 0;
        for (const Diff::Change &change : diffRuns(runs[0], runs[1]).changes) {
            // A time that one run lacks moves the sum, but is neither a loss nor a gain.
            lostS += change.lostS();
            if (change.lacksTime())
                lostS += change.newS.value_or(0) - change.oldS.value_or(0);
            layers += (change.oldRow ? 1 : 0) + (change.newRow ? 1 : 0);
        }
        VERIFY_NEAR(lostS, after.totalS - before.totalS);
        QCOMPARE(layers, before.names.size() + after.names.size());
    }

private:
    QRandomGenerator m_random;
};

QTEST_GUILESS_MAIN(TestProperties)
#include "tst_properties.moc"
