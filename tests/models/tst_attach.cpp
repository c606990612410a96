#include "../parsers/onnxmodels.h"
#include "attachment.h"
#include "figures.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Two 3×3 convolutions of `channels` on 8×8 pixels, with a skip around them, and a gate after them.
QString blockModel(qint64 channels = 4, const QString &batch = "1")
{
    onnx::ModelProto model = parsed(13, QString(R"((float[%1,%2,8,8] x) => () {
        a = Conv<pads = [1,1,1,1]>(x, w1)   b = Relu(a)
        c = Conv<pads = [1,1,1,1]>(b, w2)   d = Add(c, x)   e = Relu(d)
        f = Sigmoid(e)   g = Mul(e, f)   h = Flatten(g) })")
                                            .arg(batch)
                                            .arg(channels));
    for (const char *weights : {"w1", "w2"})
        addWeights(model, weights, {channels, channels, 3, 3});
    const QStringList modules = {"block/conv.1", "block/act", "block/conv.2", "block",
                                 "block/out",    "gate",      "gate",         ""};
    for (int node = 0; node < modules.size(); ++node) {
        onnx::NodeProto &proto = *model.mutable_graph()->mutable_node(node);
        proto.set_name(QString('/' + modules[node] + '/').replace("//", "/").toStdString()
                       + proto.op_type());
    }
    return writeScratch(QString("block-%1-%2.onnx").arg(channels).arg(batch),
                        QByteArray::fromStdString(model.SerializeAsString()));
}

// Each takes a millisecond.
QByteArray engineProfile(const QStringList &names)
{
    QJsonArray rows = {QJsonObject{{"count", 10}}};
    for (const QString &name : names)
        rows += QJsonObject{{"name", name}, {"averageMs", 1}};
    return QJsonDocument(rows).toJson();
}

const QString firstConv = "/block/conv.1/Conv + /block/act/Relu";
const QString secondConv = "/block/conv.2/Conv + /block/Add + /block/out/Relu";
constexpr double convFlops = 2 * 4 * 4 * 9 * 64;

ProfilePtr attached(const QByteArray &profile, const QString &model,
                    const QMap<QString, QString> &settings = {})
{
    return loadText(profile, {.settings = settings, .modelPath = model}).profile;
}

} // namespace

class TestAttach : public QObject
{
    Q_OBJECT

private slots:
    void findsTheNodesOfEachRow_data()
    {
        using Nodes = std::vector<QList<int>>;
        QTest::addColumn<QByteArray>("profile");
        QTest::addColumn<Nodes>("nodes");
        QTest::newRow("TensorRT's names")
            << engineProfile({"Reformatting CopyNode for Input Tensor 0 to " + firstConv, firstConv,
                              secondConv, "PWN(PWN(/gate/Sigmoid), /gate/Mul)"})
            << Nodes{{}, {0, 1}, {2, 3, 4}, {5, 6}};
        QTest::newRow("generated names") << engineProfile(
            {"/block/conv_1/Conv_myl7_0", "{ForeignNode[/block/conv.2/Conv.../gate/Mul]}"})
                                         << Nodes{{0}, {2, 3, 4, 5, 6}};
        QTest::newRow("ONNX Runtime's names")
            << QByteArray("name,type,time_ms\nb_nchwc,Conv,1\nc_nchwc_token_3,Conv,1\n/gate/Mul/"
                          "QuickGeluFusion/,QuickGelu,1\n")
            << Nodes{{0, 1}, {2, 3, 4}, {5, 6}};
    }

    void findsTheNodesOfEachRow()
    {
        QFETCH(QByteArray, profile);
        QFETCH(std::vector<QList<int>>, nodes);
        const ProfilePtr result = attached(profile, blockModel());
        QVERIFY2(result->runs.at(0).attachment, qPrintable(problemsOf(result)));
        QCOMPARE(result->runs[0].attachment->nodes, nodes);
    }

    void rowsGainShapesFlopsAndModules()
    {
        const RunView run = runsOf({attached(engineProfile({firstConv, secondConv, "a plugin",
                                                            "Reformatting CopyNode"}),
                                             blockModel())})
                                .first();
        const Layer &row = run.layers().front();
        QCOMPARE(geometryOf(row),
                 "conv in=4x8x8 out=4x8x8 kernel=3x3 stride=1x1 pad=1x1x1x1 dilation=1x1");
        QCOMPARE(row.module, "block");
        QCOMPARE(row.workload->dataType, QString()); // The engine may well be of another.
        VERIFY_NEAR(row.timeS, 1e-3);
        VERIFY_NEAR(totalOf(run).matrixFlops, 2 * convFlops);
        QVERIFY(totalOf(run).lacksFlops);
        VERIFY_NEAR(run.run->attachment->share, 0.5);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "50.0% of the time are matched");
    }

    void aNodeOfSeveralKernelsCountsOnce()
    {
        const RunView run =
            runsOf({attached(engineProfile({firstConv, firstConv, secondConv}), blockModel())})
                .first();
        VERIFY_NEAR(totalOf(run).matrixFlops, 2 * convFlops);
    }

    void theModelTakesTheRunsBatch()
    {
        const QByteArray sweep =
            "name,batch,time_ms\n/block/conv.1/Conv,2,1\n/block/conv.2/Conv,2,1\n"
            "/block/conv.1/Conv,8,1\n/block/conv.2/Conv,8,1\n";
        for (const char *batch : {"1", "N"}) {
            const RunViews runs = runsOf({attached(sweep, blockModel(4, batch))});
            VERIFY_NEAR(totalOf(runs.at(0)).matrixFlops, 2 * 2 * convFlops);
            VERIFY_NEAR(totalOf(runs.at(1)).matrixFlops, 8 * 2 * convFlops);
        }
        const RunView run = runsOf({attached(engineProfile({firstConv, secondConv}),
                                             blockModel(4, "N"), {{"batch", "3"}})})
                                .first();
        VERIFY_NEAR(totalOf(run).matrixFlops, 3 * 2 * convFlops);
    }

    void completesARecordedProfile()
    {
        const ProfilePtr profile = loadFixture("onnxruntime/smallnet-batch4.json",
                                               {.modelPath = fixturePath("onnx/smallnet.onnx")});
        QCOMPARE(geometryOf(profile->runs.at(0).layers.at(3)),
                 "conv in=16x24x24 out=32x12x12 kernel=3x3 stride=2x2 pad=1x1x1x1 dilation=1x1");
        QCOMPARE(profile->runs[0].layers[3].workload->batch, 4);
    }

    void refusesAModelThatDoesNotFit_data()
    {
        QTest::addColumn<QByteArray>("profile");
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("reason");
        const QString shapes =
            ",conv in=4x8x8 out=4x8x8 kernel=3x3 stride=1x1 pad=1x1x1x1 dilation=1x1,1\n";
        QTest::newRow("other names")
            << engineProfile({"fc"}) << blockModel() << "no timed row names";
        QTest::newRow("few names") << engineProfile({firstConv, "p", "q", "r"}) << blockModel()
                                   << "only 25.0% of the time";
        QTest::newRow("a deeper model")
            << engineProfile({firstConv}) << blockModel() << "no row for 1 of its 2";
        QTest::newRow("a wider model") << QString("name,workload,time_ms\n/block/conv.1/Conv"
                                                  + shapes + "/block/conv.2/Conv" + shapes)
                                              .toUtf8()
                                       << blockModel(64) << "have other shapes";
        QTest::newRow("no graph") << engineProfile({firstConv}) << fixturePath("csv/own-sheet.csv")
                                  << "it has no graph";
        QTest::newRow("no file") << engineProfile({firstConv}) << scratchPath("gone.onnx")
                                 << "gone.onnx was not attached";
    }

    void refusesAModelThatDoesNotFit()
    {
        QFETCH(QByteArray, profile);
        QFETCH(QString, model);
        QFETCH(QString, reason);
        const ProfilePtr result = attached(profile, model);
        VERIFY_CONTAINS(problemsOf(result), reason);
        QVERIFY(!result->runs.at(0).attachment);
        QCOMPARE(result->source().modelPath, model);
    }

    void theGraphKeepsFusedTimesWholeAndUnmatchedNodesBlank()
    {
        const RunViews runs = runsOf({attached(
            engineProfile({"Reformatting CopyNode for Input Tensor 0", firstConv, secondConv}),
            blockModel())});
        const Answer answer = answerOn("graph", runs, {{"open_all", true}});
        QStringList parts;
        for (int row = 0; row < answer.main().rowCount(); ++row) {
            const auto text = [&](const char *key) {
                return answer.main().cell(row, key).value.toString();
            };
            parts += text("kind") + ' ' + text("nodes") + ' ' + text("time_s");
        }
        parts.sort();
        QCOMPARE(parts, QStringList({"conversion 1 0.001", "fused 2 0.001", "fused 3 0.001",
                                     "node 1 ", "node 1 ", "node 1 "}));
    }
};

QTEST_GUILESS_MAIN(TestAttach)
#include "tst_attach.moc"
