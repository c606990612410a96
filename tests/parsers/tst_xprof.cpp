#include "figures.h"
#include "folder.h"
#include "testing.h"
#include "timelinesummary.h"

#include <QtEndian>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QByteArray varint(quint64 number)
{
    return number < 128 ? QByteArray(1, char(number))
                        : char(number % 128 + 128) + varint(number / 128);
}

QByteArray whole(int field, quint64 number)
{
    return varint(quint64(field) * 8) + varint(number);
}

QByteArray nested(int field, const QByteArray &bytes)
{
    return varint(quint64(field) * 8 + 2) + varint(bytes.size()) + bytes;
}

QByteArray entry(int map, int id, const QByteArray &name, const QByteArray &rest = {})
{
    return nested(map, whole(1, id) + nested(2, whole(1, id) + nested(2, name) + rest));
}

QByteArray real(int stat, double value)
{
    QByteArray bytes(sizeof value, 0);
    qToLittleEndian(value, bytes.data());
    return whole(1, stat) + varint(2 * 8 + 1) + bytes;
}

// In microseconds.
QByteArray eventOf(int id, quint64 start, quint64 length, const QByteArray &stats = {})
{
    return nested(4, whole(1, id) + whole(2, start * 1'000'000) + whole(3, length * 1'000'000)
                         + stats);
}

QString describe(const Layer &layer)
{
    return QString("%1|%2|%3|%4 %5")
        .arg(layer.module, layer.name, layer.type, phaseKey(layer.phase))
        .arg(*layer.timeS * 1e6);
}

} // namespace

class TestXProf : public QObject
{
    Q_OBJECT

private slots:
    void jaxHasScopesAndPasses()
    {
        const RunViews runs = fixtureRuns({"xprof/jax-gpu.xplane.pb"});
        QCOMPARE(runs.size(), 1); // The other GPU is idle.
        const RunView &run = runs.first();
        QCOMPARE(run.layers().size(), 2);
        QCOMPARE(describe(run.layers()[0]), "train/dense0|gemm.0|dot_general|forward 200");
        QCOMPARE(describe(run.layers()[1]), "train/dense0|gradient.0|dot_general|backward 300");
        QCOMPARE(run.layers()[0].calls, 1);
        QCOMPARE(run.profile->recorded.kernels, 9);
        VERIFY_NEAR(run.run->stepTimeS, 1e-3);
        VERIFY_NEAR(run.trace()->leadingStep()->split->idleS(), 500e-6);
    }

    void tensorFlowCountsOnlyItsStreams()
    {
        const RunView run = fixtureRuns({"xprof/tensorflow-gpu.trace.json"}).first();
        VERIFY_NEAR(totalTime(run), 510e-6);
        QCOMPARE(describe(run.layers().at(1)), "model/conv|model/conv/Conv2D|Conv2D|forward 200");
        QCOMPARE(run.layers().at(2).phase, Phase::Backward);
        QCOMPARE(run.profile->recorded.kernels, 2);
        VERIFY_NEAR((*run.trace()->leadingStep()->split)[IdleCause::DataLoading], 400e-6);
    }

    void aTpuStatesItsCostsAndPeaks()
    {
        const QByteArray costs = nested(5, whole(1, 1) + nested(5, "convolution"))
                                 + nested(5, whole(1, 2) + whole(3, 4'000'000'000))
                                 + nested(5, whole(1, 3) + whole(3, 1000));
        const QByteArray plane =
            nested(2, "/device:TPU:0")
            + nested(3, nested(2, "XLA Ops") + eventOf(2, 0, 500) + eventOf(1, 10, 100)
                            + eventOf(1, 200, 100))
            + nested(3, nested(2, "Async XLA Ops") + eventOf(1, 0, 900))
            + entry(4, 1, "%fusion.1 = bf16[8] fusion()", nested(4, "fusion.1") + costs)
            + entry(4, 2, "%while = () while()") + entry(5, 1, "hlo_category")
            + entry(5, 2, "flops") + entry(5, 3, "bytes_accessed")
            + entry(5, 4, "peak_teraflops_per_second")
            + entry(5, 5, "peak_hbm_bw_gigabytes_per_second") + nested(6, real(4, 100))
            + nested(6, real(5, 800));
        const RunView run = runsOf({loadText(nested(1, plane)).profile}).first();
        QCOMPARE(run.layers().size(), 1);
        QCOMPARE(describe(run.layers()[0]), "|fusion.1|fusion| 200");
        VERIFY_NEAR(totalOf(run).measuredFlops, 8e9);
        VERIFY_NEAR(totalOf(run).shareOfRoof(), 0.4);
    }

    void aCommandBufferHasARowPerKernel()
    {
        const QByteArray buffer = nested(4, whole(1, 1) + nested(5, "command_buffer"));
        const QByteArray plane = nested(2, "/device:GPU:0")
                                 + nested(3, nested(2, "Stream #7") + eventOf(1, 0, 100, buffer)
                                                 + eventOf(2, 100, 300, buffer))
                                 + entry(4, 1, "loop_add_fusion") + entry(4, 2, "gemm_fusion")
                                 + entry(5, 1, "hlo_op");
        const Run run = loadText(nested(1, plane)).profile->runs.at(0);
        QCOMPARE(run.layers.size(), 2U);
        QCOMPARE(describe(run.layers[1]), "|gemm_fusion|gemm_fusion| 300");
    }

    void onACpuScopesComeFromTheCompiledProgram()
    {
        const QByteArray instruction =
            nested(1, "dot.2") + nested(2, "dot")
            + nested(7, nested(2, "jit(f)/transpose(jvp(head))/dot_general"));
        const QByteArray programs =
            nested(2, "/host:metadata")
            + entry(
                4, 1, "jit_f(10)",
                nested(5, whole(1, 1) + nested(6, nested(1, nested(3, nested(2, instruction))))));
        const QByteArray operation =
            nested(4, whole(1, 1) + nested(5, "dot.2")) + nested(4, whole(1, 2) + whole(3, 10));
        const auto step = [](int number) { return nested(4, whole(1, 3) + whole(3, number)); };
        // The host is done with both steps before their work begins.
        const QByteArray host =
            nested(2, "/host:CPU")
            + nested(3,
                     nested(2, "python") + eventOf(1, 0, 10, step(0)) + eventOf(1, 20, 10, step(1)))
            + nested(3, nested(2, "worker") + eventOf(2, 15, 300, operation)
                            + eventOf(2, 320, 300, operation))
            + entry(4, 1, "train") + entry(4, 2, "dot.2") + entry(5, 1, "hlo_op")
            + entry(5, 2, "program_id") + entry(5, 3, "step_num");
        const Run run = loadText(nested(1, programs) + nested(1, host)).profile->runs.at(0);
        QCOMPARE(describe(run.layers.at(0)), "f/head|dot.2|dot_general|backward 300");
        QCOMPARE(run.conditions[Condition::Clock], hostClock);
    }

    void aLogFolderGivesOneRun()
    {
        const QString stem = "logs/train/plugins/profile/2026_01_02/host";
        writeScratch(stem + ".xplane.pb", readFile(fixturePath("xprof/jax-gpu.xplane.pb")));
        writeScratch(stem + ".trace.json.gz",
                     readFile(fixturePath("xprof/tensorflow-gpu.trace.json")));
        QList<ProfilePtr> profiles;
        for (const QString &path : profilesIn(scratchPath("logs")).paths)
            profiles += load(path).profile;
        QCOMPARE(profiles.size(), 2);
        const RunViews runs = runsOf(profiles);
        QCOMPARE(runs.size(), 1);
        QCOMPARE(runs.first().profile->fileName(), "host.xplane.pb");
    }
};

QTEST_GUILESS_MAIN(TestXProf)
#include "tst_xprof.moc"
