#include "figures.h"
#include "onnxmodels.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestOnnx : public QObject
{
    Q_OBJECT

private slots:
    void exportedModelWithADynamicBatch()
    {
        const RunView open = fixtureRuns({"onnx/smallnet.onnx"}).first();
        QVERIFY(!open.conditions.batch());
        QVERIFY(!totalOf(open).matrixFlops);
        // The exporter folds the batch norm into the first convolution, as a bias.
        VERIFY_NEAR(totalOf(open).parameters, (432 + 16) + (144 + 16) + (4608 + 32) + (320 + 10));
        QCOMPARE(open.layers()[0].module, "stem/stem.0");

        const double perSample = 2.0 * (48 * 48 * 432 + 24 * 24 * 144 + 12 * 12 * 4608 + 320);
        for (const auto &[key, value] :
             {std::pair("batch", "5"), {"n", "5"}, {"images", "5x3x48x48"}}) {
            const RunView run =
                runsOf({loadFixture("onnx/smallnet.onnx", {.settings = {{key, value}}})}).first();
            VERIFY_NEAR(totalOf(run).matrixFlops, 5 * perSample);
            QCOMPARE(run.layers().back().outputs[0].shape, Shape({5, 10}));
            QCOMPARE(run.layers().size(), 9U);
        }
    }

    void weightsAreCountedOnceWhereverTheyLie()
    {
        onnx::ModelProto model =
            parsed(13, "(float[2, 40] x) => (float y) { a = MatMul(x, shared) b = MatMul(a, shared)"
                       " size = Constant<value = int64[2] {40, 3}>() made = ConstantOfShape(size)"
                       " c = MatMul(b, made) y = MatMul(c, external) }");
        addWeights(model, "shared", {40, 40})->set_raw_data(std::string(6400, '\0'));
        addWeights(model, "external", {3, 7})->set_data_location(onnx::TensorProto::EXTERNAL);
        const RunView run = runsOf({loadModel(model).profile}).first();
        QCOMPARE(run.layers().size(), 4U);
        QCOMPARE(run.layers()[1].parameters, 0);
        VERIFY_NEAR(totalOf(run).parameters, 1600 + 120 + 21);
        QCOMPARE(geometryOf(run.layers()[3]), "dense in=3 out=7");
    }

    void cycleGivesNoFigures()
    {
        const LoadResult result = loadModel(parsed(
            13, "(float[2, 4] x) => (float y) { a = MatMul(x, b) b = MatMul(a, a) y = Relu(y) }"));
        const RunView run = runsOf({result.profile}).first();
        QCOMPARE(run.layers().size(), 3U);
        QVERIFY(!totalOf(run).flops);
    }

    void automaticPaddingIsSpelledOut()
    {
        onnx::ModelProto model =
            parsed(13, "(float[1, 3, 8, 8] x) => (float y) { y = Conv<auto_pad = \"SAME_LOWER\", "
                       "strides = [2, 2]>(x, w) }");
        addWeights(model, "w", {4, 3, 3, 3});
        QCOMPARE(geometryOf(loadModel(model).profile->runs.at(0).layers[0]),
                 "conv in=3x8x8 out=4x4x4 kernel=3x3 stride=2x2 pad=1x1x0x0 dilation=1x1");
    }

    void changedOperatorNeverGetsItsOldRule()
    {
        // By the old rule, this would reduce over every axis.
        const LoadResult result =
            loadModel(parsed(18, "(float[2, 3] x) => (float y) { r = Relu(x) axes = Constant<value "
                                 "= int64[1] {1}>() m = ReduceMean(r, axes) y = Relu(m) }"));
        QCOMPARE(result.outcome, Outcome::Complete);
        const auto &layers = result.profile->runs.at(0).layers;
        QCOMPARE(layers[0].outputs[0].shape, Shape({2, 3}));
        QCOMPARE(layers[2].outputs[0].shape, Shape({2, 1}));

        const ProfilePtr unknown =
            loadModel(parsed(30, "(float[2, 3] x) => (float y) { r = Novel(x) y = Relu(r) }"))
                .profile;
        QVERIFY(!unknown->runs.at(0).layers[1].outputs[0].shape);
        VERIFY_CONTAINS(problemsOf(unknown), "Novel");
    }

    void invalidModelsKeepTheirLayers()
    {
        onnx::ModelProto model =
            parsed(13, "(float[1, 3, 8, 8] x) => (float y) { y = MaxPool<kernel_shape = [2, 2], "
                       "strides = [0, 0]>(x) }");
        QVERIFY(!loadModel(model).profile->runs.at(0).layers.at(0).workload);
        model.clear_opset_import();
        VERIFY_CONTAINS(problemsOf(loadModel(model).profile), "names no opset");
    }

    void cutModelKeepsItsNodes()
    {
        const QByteArray bytes = readFile(fixturePath("onnx/smallnet.onnx"));
        const LoadResult result = loadText(bytes.first(bytes.size() / 2));
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(result.profile->runs.at(0).layers.back().type, "Gemm");
    }
};

QTEST_GUILESS_MAIN(TestOnnx)
#include "tst_onnx.moc"
