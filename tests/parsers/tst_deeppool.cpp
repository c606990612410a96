#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestDeepPool : public QObject
{
    Q_OBJECT

private slots:
    void blocksAreRunsWithInferredConditions()
    {
        const ProfilePtr profile = loadFixture("deeppool/three-batches.txt");
        QCOMPARE(problemsOf(profile), "");
        QCOMPARE(profile->runs.size(), 3U);
        const Run &run = profile->runs[0];
        QCOMPARE(run.conditions.describe(Condition::Device), "A100 (inferred)");
        QCOMPARE(run.conditions.describe(Condition::Pass), "training step (inferred)");
        QCOMPARE(run.conditions.batch(), 4);
        QCOMPARE(run.layers.size(), 4U);
        QCOMPARE(run.layers[1].workload, run.layers[2].workload);
        QCOMPARE(run.layers[0].place.line, 3);
        VERIFY_NEAR(run.layers[0].timeS, 0.002);
        QVERIFY(!run.layers[0].spreadS);
        VERIFY_NEAR(run.statedTimeS, 0.006);
    }

    void deviceComesFromTheFileNameOrStaysUnknown()
    {
        const QByteArray table = readFile(fixturePath("deeppool/forward-backward.prof"));
        const Conditions named =
            load(writeScratch("V100_vgg.prof", table)).profile->runs.at(0).conditions;
        QCOMPARE(named[Condition::Device], "V100");
        QCOMPARE(named[Condition::Model], "vgg");
        QCOMPARE(loadText(table).profile->runs.at(0).conditions.origin(Condition::Device),
                 Origin::Unknown);
    }

    void percentilesAreNoSpread()
    {
        const Run run = loadFixture("deeppool/percentiles.txt")->runs[0];
        VERIFY_NEAR(run.layers[0].timeS, 0.0003);
        QVERIFY(!run.layers[0].spreadS);
        QCOMPARE(geometryOf(run.layers[0]),
                 "conv in=3x10x10 out=8x10x10 kernel=1x7 stride=1x1 pad=0x3x0x3 dilation=1x1");
        QCOMPARE(geometryOf(run.layers[2]), "dense in=8 out=5");
        QCOMPARE(run.layers[2].parameters, 45);
    }

    void firstOfThreeColumnsIsTheTotal()
    {
        const Run run = loadFixture("deeppool/forward-backward.prof")->runs[0];
        VERIFY_NEAR(run.layers[0].timeS, 0.0005);
        VERIFY_NEAR(run.statedTimeS, 0.00125);
        VERIFY_CONTAINS(run.notes.join(u' '), "ReLU row includes");
    }

    void labelStartsANewNetwork()
    {
        const ProfilePtr profile = loadFixture("deeppool/two-networks.txt");
        QCOMPARE(profile->runs.size(), 2U);
        QCOMPARE(profile->runs[0].conditions[Condition::Model], "");
        QCOMPARE(profile->runs[1].conditions[Condition::Model], "Wide");
        QCOMPARE(profile->runs[1].layers[0].workload->geometry.op, Operator::Opaque);
        VERIFY_NEAR(profile->runs[1].layers[1].timeS, 0.000125);
    }

    void cutRowIsNotMisread()
    {
        const QByteArray table = readFile(fixturePath("deeppool/two-networks.txt"));
        const LoadResult result = loadText(table.first(table.indexOf("0.125") + 3));
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(result.profile->runs[1].layers.size(), 1U);
        VERIFY_CONTAINS(problemsOf(result.profile), ":6: the row is damaged or cut off");
    }

    void impossibleTimeStaysUnknown()
    {
        const LoadResult result = loadText("a{}[1]4 -1.0\nb{}[1]4 nan\nc{}[1]4 2.0\nsum: 2.00\n");
        QCOMPARE(result.outcome, Outcome::Partial);
        QVERIFY(!result.profile->runs[0].layers[0].timeS);
        QCOMPARE(result.profile->diagnostics[0].count, 2);
    }
};

QTEST_GUILESS_MAIN(TestDeepPool)
#include "tst_deeppool.moc"
