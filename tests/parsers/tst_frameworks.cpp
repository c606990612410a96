// Agnitra, Paddle and Caffe2.

#include "figures.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestFrameworks : public QObject
{
    Q_OBJECT

private slots:
    void agnitraExampleHasShapesAndNoTimes()
    {
        const RunView run = fixtureRuns({"agnitra/example.json"}).first();
        QVERIFY(!run.hasTimes());
        QCOMPARE(run.conditions.batch(), 1);
        QCOMPARE(run.run->details.last().value, "aten::conv2d, aten::relu");
        // Without a kernel size, a convolution's cost cannot be known.
        const Figures convolution = figuresOf(run, run.layers()[0]);
        QVERIFY(!convolution.flops);
        VERIFY_NEAR(convolution.activationBytes, 4 * 256);
    }

    void agnitraModulesAndOperatorsAreSeparateRuns()
    {
        const RunViews runs = fixtureRuns({"agnitra/telemetry.json"});
        QCOMPARE(runs.size(), 2);
        // Own times only, over the three passes that the writer made.
        VERIFY_NEAR(totalTime(runs[0]), 0.001);
        VERIFY_CONTAINS(runs[0].run->notes.join(u' '), "CUDA times were not recorded");

        const auto &modules = runs[1].layers();
        VERIFY_NEAR(modules[0].timeS, 0.005);
        QVERIFY(!modules[1].timeS);
        QCOMPARE(modules[2].module, "model/body");
        QCOMPARE(modules[2].place.line, 9);
        VERIFY_NEAR(totalTime(runs[1]), 0.010);
        VERIFY_NEAR(totalOf(runs[1]).parameters, 108 + 4 + 1280);
        VERIFY_NEAR(totalOf(runs[1]).flops, 2 * 2 * (256 * 27 + 1280));
    }

    void agnitraSummaryIsInSecondsAndDoesNotAddUp()
    {
        const RunView run = fixtureRuns({"agnitra/result.json"}).first();
        VERIFY_NEAR(run.layers()[0].statedInclusiveS, 0.002);
        QVERIFY(!totalTime(run));
    }

    void paddleSkipsPlumbingAndEntersRegions()
    {
        const RunView run = fixtureRuns({"paddle/small-program.json"}).first();
        QStringList types;
        for (const Layer &layer : run.layers())
            types += layer.type;
        QCOMPARE(types, QStringList({"conv2d", "add", "pool2d", "if", "relu", "sigmoid"}));
        QCOMPARE(run.layers()[0].module, "Net/Conv2D");
        QCOMPARE(run.layers()[5].module, "if_1/else");
        QCOMPARE(run.layers()[1].parameters, 4);
        VERIFY_NEAR(totalOf(run).parameters, 4 + 108 + 10);
        QVERIFY(!totalOf(run).flops);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "x=?x3x?x?");
    }

    void paddleTakesSizesFromTheUser()
    {
        const QString file = "paddle/small-program.json";
        QCOMPARE(
            loadFixture(file, {.settings = {{"batch", "8"}}})->runs[0].layers[2].outputs[0].shape,
            Shape({8, 4, -1, -1}));

        const Run run = loadFixture(file, {.settings = {{"x", "2x3x10x10"}}})->runs[0];
        QCOMPARE(run.conditions.batch(), 2);
        QCOMPARE(geometryOf(run.layers[0]),
                 "conv in=3x10x10 out=4x10x10 kernel=3x3 stride=1x1 pad=1x0x1x2 dilation=1x1");
        QCOMPARE(run.layers[2].outputs[0].shape, Shape({2, 4, 5, 5}));
        VERIFY_CONTAINS(
            problemsOf(load(fixturePath(file), {.settings = {{"x", "2x4x10x10"}}}).profile),
            "does not fit");
    }

    void paddlePastedAndCutKeepsWholeParameters()
    {
        const QByteArray program = readFile(fixturePath("paddle/small-program.json"));
        const LoadResult result =
            loadText("1 line\nJSON\n|\n" + program.first(program.indexOf("unused") + 3) + "\n|\n");
        QCOMPARE(result.outcome, Outcome::Partial);
        VERIFY_NEAR(totalOf(runsOf({result.profile})[0]).parameters, 112);
        VERIFY_CONTAINS(problemsOf(result.profile), "the operators were cut off");
    }

    void caffe2NetHasNestedOperators()
    {
        const Run run = loadFixture("caffe2/toy_net.pbtxt")->runs.at(0);
        QCOMPARE(run.layers.size(), 4U);
        QCOMPARE(run.layers[1].place.line, 10);
        QCOMPARE(run.layers[3].module, "If_2/then_net");
    }

    void caffe2NetBesideGivesTypes()
    {
        const RunViews runs = fixtureRuns({"caffe2/toy_net.pbtxt", "caffe2/nameless.pbtxt"});
        QCOMPARE(runs.size(), 1);
        const auto &layers = runs[0].layers();
        QCOMPARE(layers.size(), 3U);
        QCOMPARE(layers[0].type, "Conv");
        VERIFY_NEAR(layers[0].spreadS, 0.00025);
        QCOMPARE(layers[0].samples, 99);
        VERIFY_NEAR(figuresOf(runs[0], layers[0]).activationBytes, 4096);
        QVERIFY(!layers[1].spreadS);
    }

    void caffe2NetMustMatch()
    {
        const QByteArray statistics = readFile(fixturePath("caffe2/nameless.pbtxt"));
        const QByteArray net = readFile(fixturePath("caffe2/toy_net.pbtxt"));
        const auto typeWith = [&](const QByteArray &other) {
            return loadText(statistics, {.openedWith = {writeScratch("elsewhere", other)}})
                .profile->runs.at(0)
                .layers[0]
                .type;
        };
        QCOMPARE(typeWith(net), "Conv");
        QCOMPARE(typeWith(QByteArray(net).replace("toy_1", "other")), "");
        QCOMPARE(typeWith(net + "op { type: \"Relu\" }"), "");
    }

    void caffe2KindsOfStatisticAreNotAdded()
    {
        const RunViews runs = fixtureRuns({"caffe2/three-kinds.pb"});
        QCOMPARE(runs.size(), 3);
        VERIFY_NEAR(totalTime(runs[0]), 0.0035);
        QCOMPARE(runs[0].layers()[0].type, "Conv");
        QCOMPARE(runs[1].run->variant, "by type");
        VERIFY_NEAR(totalTime(runs[2]), 0.004);
    }

    void caffe2DamagedEntryKeepsTheOthersInPlace()
    {
        const QByteArray statistics =
            readFile(fixturePath("caffe2/nameless.pbtxt")).replace("mean: 0.5", "mean: x");
        const LoadResult result =
            loadText(statistics, {.openedWith = {fixturePath("caffe2/toy_net.pbtxt")}});
        VERIFY_CONTAINS(problemsOf(result.profile), ":8: an entry is invalid");
        QCOMPARE(result.profile->runs.at(0).layers.at(1).type, "If");
    }

    void schemaAndPointerAreNamed()
    {
        VERIFY_CONTAINS(
            problemsOf(loadText("1\nsyntax = \"proto2\";\n2\nmessage ProfDAGProto {\n").profile),
            "schema, and holds no measurements; open");
        VERIFY_CONTAINS(
            problemsOf(
                loadText("version https://git-lfs.github.com/spec/v1\noid sha256:0\n").profile),
            "Git LFS pointer");
    }
};

QTEST_GUILESS_MAIN(TestFrameworks)
#include "tst_frameworks.moc"
