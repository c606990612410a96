#include "testing.h"
#include "workloadtext.h"

#include <QRegularExpression>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// In `arguments`, T[...] is a float32 tensor and apostrophes are quotes.
QByteArray record(const QString &task, QString arguments, const QString &target = "cuda")
{
    arguments.replace(QRegularExpression(R"(T(\[[\d,]+\]))"), R"(['TENSOR',\1,'float32'])");
    return QString(
               "{'result':[[0.5],0,1,2],'version':0.2,'config':{},'input':['%1','%2',[%3],{}]}\n")
        .arg(target, task, arguments)
        .replace(u'\'', u'"')
        .toUtf8();
}

} // namespace

class TestAutoTvm : public QObject
{
    Q_OBJECT

private slots:
    void bestTrialWinsAcrossVersionsAndSpellings()
    {
        const ProfilePtr profile = loadFixture("autotvm/three-devices.log");
        QCOMPARE(problemsOf(profile), "");
        QCOMPARE(profile->recorded.trials, 11);
        QCOMPARE(profile->recorded.failedTrials, 2);
        QCOMPARE(profile->runs.size(), 3U);
        const Run &fast = profile->runs[0];
        QCOMPARE(fast.kind, RunKind::Catalog);
        QCOMPARE(fast.conditions.batch(), 1);
        QCOMPARE(fast.layers.size(), 3U);
        QCOMPARE(fast.layers[0].trials.size(), 3);
        VERIFY_NEAR(fast.layers[0].timeS, 0.001);
        QCOMPARE(fast.layers[0].place.line, 3);
        QCOMPARE(fast.layers[0].details[0].value, "winograd");
        VERIFY_NEAR(fast.layers[1].timeS, 0.002);
    }

    void workloadThatOnlyFailedHasNoTime()
    {
        const Layer layer = loadFixture("autotvm/three-devices.log")->runs[2].layers[1];
        QVERIFY(!layer.timeS);
        QCOMPARE(layer.trials[0].failure, Trial::BuildTimeout);
    }

    void layouts_data()
    {
        QTest::addColumn<QString>("task");
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("geometry");
        const auto row = [](const char *task, const QString &arguments, const QString &geometry) {
            QTest::newRow(task) << QString(task) << arguments << geometry;
        };
        const QString plain =
            "conv in=8x10x12 out=16x10x12 kernel=3x1 stride=1x1 pad=1x0x1x0 dilation=1x1";
        const QString window = ",1,[1,0],1,'float32'";
        row("conv2d_nchw.cuda", "T[2,8,10,12],T[16,8,3,1]" + window, plain);
        row("conv2d_nhwc.cuda", "T[2,10,12,8],T[3,1,8,16]" + window, plain);
        row("conv2d_hwcn.cuda", "T[10,12,8,2],T[3,1,8,16]" + window, plain);
        row("conv2d_HWNCnc_tensorcore.cuda", "T[10,12,2,8],T[3,1,16,8]" + window, plain);
        row("conv2d_nhwc_tensorcore_im2col.cuda", "T[2,10,12,8],T[3,1,16,8]" + window, plain);
        row("conv2d_NCHWc.x86",
            "T[2,2,10,12,4],T[2,2,3,1,4,8],1,[1,0],1,'NCHW4c','NCHW8c','float32'", plain);
        row("conv2d_NCHWc_int8.cuda", "T[2,2,10,12,4],T[2,2,3,1,8,4],1,[1,0],1,'NCHW4c','int32'",
            plain);
        row("conv2d_packed.vta", "T[1,2,10,12,2,4],T[2,2,3,1,8,4],1,[1,0],1,'NCHW2n4c','int32'",
            plain);
        row("conv2d_cudnn.cuda", "T[2,10,12,8],T[3,1,8,16],1,'SAME',1,1,'NHWC','float32'", plain);
        row("group_conv2d_nchw.cuda", "T[2,8,10,12],T[16,2,3,1],1,[1,0],1,4,'float32'",
            plain + " groups=4");
        row("depthwise_conv2d_nchw.cuda", "T[2,8,10,12],T[8,2,3,1]" + window, plain + " groups=8");
        row("depthwise_conv2d_nhwc.mali", "T[2,10,12,8],T[3,1,8,2]" + window, plain + " groups=8");
        row("conv1d_nwc.cuda", "T[2,10,8],T[4,8,16],1,'SAME',1,'float32'",
            "conv in=8x10 out=16x10 kernel=4 stride=1 pad=2x1 dilation=1");
        row("conv3d_ndhwc.cuda", "T[2,5,5,5,8],T[3,3,3,8,4],2,0,[1,1,1],'float32'",
            "conv in=8x5x5x5 out=4x2x2x2 kernel=3x3x3 stride=2x2x2 pad=0x0x0x0x0x0 dilation=1x1x1");
        row("conv2d_transpose_nchw.cuda", "T[2,8,9,4],T[8,4,3,3],[2,2],[1,1,1,1],'float32',[1,1]",
            "conv_transpose in=8x9x4 out=4x18x8 kernel=3x3 stride=2x2 pad=1x1x1x1 dilation=1x1");
        row("dense_small_batch.cuda", "T[2,8],T[5,8],null,'float32'", "dense in=8 out=5");
        row("dense_pack.x86", "T[2,8],T[3,8,4],null,null", "dense in=8 out=12");
        row("matmul_default.cuda", "T[8,2],T[8,5],null,'float32',true,false", "dense in=8 out=5");
        row("batch_matmul.cuda", "T[2,3,4],T[2,5,4]", "batch_matmul in=3x4 out=3x5");
        row("batch_matmul.x86", "T[2,3,4],T[2,4,5],null,'float32',0,0",
            "batch_matmul in=3x4 out=3x5");
    }

    void layouts()
    {
        QFETCH(QString, task);
        QFETCH(QString, arguments);
        QFETCH(QString, geometry);
        const Layer layer = loadText(record(task, arguments)).profile->runs.at(0).layers.at(0);
        QCOMPARE(geometryOf(layer), geometry);
        QCOMPARE(layer.workload->batch, 2);
    }

    void oldRecordsAreReadFromTheirWorkload()
    {
        const QByteArray old =
            R"({"v":0.1,"r":[[0.5],0,1,2],"i":["llvm","t",[64,3],{},["conv2d",[1,3,8,8,"int8"],[4,3,3,3,"int8"],[2,2],[1,1],"NCHW","int32"],{}]})";
        const Layer layer = loadText(old).profile->runs.at(0).layers.at(0);
        QCOMPARE(geometryOf(layer),
                 "conv in=3x8x8 out=4x4x4 kernel=3x3 stride=2x2 pad=1x1x1x1 dilation=1x1");
        QCOMPARE(spellDataTypes(*layer.workload), "int8>int32");
    }

    void unknownTemplatesAreOpaque()
    {
        const LoadResult result =
            loadText(record("tutorial/matmul", "64,32,'float32'")
                     + record("tutorial/matmul", "64,16,'float32'")
                     + record("conv2d_nchw_winograd_without_weight_transform.cuda",
                              "T[1,8,9,9],T[4,8,4,4],1,1,1,'float32'"));
        QCOMPARE(result.outcome, Outcome::Complete);
        const auto &layers = result.profile->runs.at(0).layers;
        QCOMPARE(layers.size(), 3U);
        QCOMPARE(layers[0].name, "tutorial/matmul 64 32 float32");
        QCOMPARE(layers[2].workload->geometry.op, Operator::Opaque);
    }

    void deviceNames()
    {
        const auto name = [](const QString &target) {
            return loadText(record("t", "1", target))
                .profile->runs.at(0)
                .conditions[Condition::Device];
        };
        QCOMPARE(name("opencl -device=mali -model=rk3399"), "opencl:rk3399");
        QCOMPARE(name("llvm -model=unknown -mcpu=skylake --system-lib"), "llvm:skylake");
        QCOMPARE(name("cuda -model=t4"), "t4");
        QCOMPARE(name("llvm -keys=cpu "), "llvm");
    }

    // Padding moves each quote and bracket over the borders of the skimmer's and reader's blocks.
    void recordsAreFoundAtEveryAlignment()
    {
        const QByteArray plain = record("dense_nopack.x86", "T[1,8],T[4,8],null,'float32'");
        const QByteArrayList notes = {"]},[", "\\\"]", "\\\\", "é"};
        constexpr int lines = 8000;
        QByteArray log;
        for (int line = 0; line < lines; ++line) {
            const QByteArray note = QByteArray(line % 131, ' ') + notes[line % notes.size()];
            QByteArray text = plain;
            text.replace("\"config\":{}", "\"config\":{\"note\":\"" + note + "\"}");
            text.replace("[0.5]", line == 4321 ? "[0.125, 3.75e-1]" : "[0.5]");
            log += line % 100 == 50 ? text.replace("{}]}", "{}}") : text;
        }
        for (const char *threads : {"1", "3"}) {
            qputenv("LAYERSCOPE_THREADS", threads);
            const ProfilePtr profile = loadText(log).profile;
            qunsetenv("LAYERSCOPE_THREADS");
            QCOMPARE(profile->runs.at(0).layers.size(), 1U);
            const Layer &layer = profile->runs[0].layers[0];
            QCOMPARE(layer.timeS, 0.25);
            QCOMPARE(layer.place.line, 4322);
            QCOMPARE(layer.trials.size(), lines - 80);
            QCOMPARE(profile->diagnostics.size(), 1);
            QCOMPARE(profile->diagnostics[0].count, 80);
            QCOMPARE(profile->diagnostics[0].place.line, 51);
        }
    }

    void damagedLinesAreCountedAndLocated()
    {
        const QByteArray good = record("t", "1");
        const LoadResult result =
            loadText(good + good.first(30) + '\n' + QByteArray(good).replace("0.5", "-1") + good
                     + good.first(50));
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(result.profile->recorded.trials, 2);
        const QString problems = problemsOf(result.profile);
        VERIFY_CONTAINS(problems, ":2: invalid JSON");
        VERIFY_CONTAINS(problems, ":3: a field is missing or has an impossible value");
        VERIFY_CONTAINS(problems, ":5: the file is cut off");
    }

    void picklesAreRefused()
    {
        const QByteArray field = "\tgASVAAAAAAAAAAAAAAAAAAAAAAAAAA==";
        VERIFY_CONTAINS(problemsOf(loadText("cuda" + field + field + field + '\n').profile),
                        "pickles are not supported");
    }
};

QTEST_GUILESS_MAIN(TestAutoTvm)
#include "tst_autotvm.moc"
