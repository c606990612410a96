// The layers of kernels that CUDA graphs replay.

#include "figures.h"
#include "folder.h"
#include "madetrace.h"
#include "servedmodel.h"
#include "testing.h"
#include "traces.h"

#include <QFileInfo>

using namespace Layerscope;
using namespace Layerscope::Testing;
using Graphs = ServedModel::Graphs;
using Runtime = ServedModel::Runtime;

namespace {

QString notesOf(const ProfilePtr &profile)
{
    return profile->runs.at(0).notes.join(u' ');
}

Layer layerIn(const ProfilePtr &profile, const QString &module)
{
    const std::vector<Layer> &layers = profile->runs.at(0).layers;
    const auto found = std::ranges::find(layers, module, &Layer::module);
    return found == layers.end() ? Layer() : *found;
}

std::optional<double> flopsIn(const ProfilePtr &profile, const QString &module)
{
    return figuresOf(runsOf({profile}).first(), layerIn(profile, module)).flops;
}

QString writeReplay(const QString &folder, int requests = 8)
{
    return writeScratch(folder + "/rank0.json", ServedModel().decode(5, requests).trace());
}

QString writeCapture(const QString &folder, int tokens, int blocks = 4)
{
    return writeScratch(QString("%1/capture_traces/bs_%2_rank0.json").arg(folder).arg(tokens),
                        ServedModel(blocks).capture(tokens).trace());
}

} // namespace

class TestGraphLayers : public QObject
{
    Q_OBJECT

private slots:
    void aCaptureGivesTheLayersOfAnEagerTrace_data()
    {
        QTest::addColumn<bool>("isPiecewise");
        QTest::addColumn<bool>("isRocm");
        QTest::addColumn<QString>("mark");
        for (const QString mark : {"execute_context_0(0)_generation_8(8)", "step[DECODE bs=8]"}) {
            for (const int kind : {0, 1, 2, 3})
                QTest::addRow("%s %d", qPrintable(mark), kind)
                    << (kind > 1) << (kind % 2 == 1) << mark;
        }
    }

    void aCaptureGivesTheLayersOfAnEagerTrace()
    {
        QFETCH(bool, isPiecewise);
        QFETCH(bool, isRocm);
        QFETCH(QString, mark);
        const ServedModel model(4, isPiecewise ? Graphs::Piecewise : Graphs::Full,
                                isRocm ? Runtime::Rocm : Runtime::Cuda);
        ServedModel replayed = model;
        ServedModel eager = model;
        for (int step = 0; step < 5; ++step) {
            replayed.replay(mark);
            eager.runEagerly(mark, 8);
        }
        writeScratch("join/capture_traces/bs_8_rank0.json", ServedModel(model).capture(8).trace());
        const ProfilePtr profile = load(writeScratch("join/decode.json", replayed.trace())).profile;

        QCOMPARE(problemsOf(profile), "");
        QCOMPARE(profile->runs.at(0).layers.size(), 28);
        QCOMPARE(rowsOf(profile->runs.at(0)), rowsOf(loadText(eager.trace()).profile->runs.at(0)));
        VERIFY_NEAR(layerIn(profile, "Up_3").timeS, 40e-6);
        VERIFY_NEAR(flopsIn(profile, "Up_3"), 2.0 * 8 * 1024 * 8192);
        VERIFY_CONTAINS(notesOf(profile), "100.0% of the graphs’ time have their layers from the "
                                          "capture bs_8_rank0.json");
    }

    void aCaptureMayLieInTheTraceItself()
    {
        const ProfilePtr profile = loadText(ServedModel().capture(8).decode(5, 8).trace()).profile;
        VERIFY_NEAR(flopsIn(profile, "Qkv_2"), 2.0 * 8 * 1024 * 3072);
        VERIFY_CONTAINS(notesOf(profile), "their capture in this trace");
    }

    void theSmallestCaptureThatHoldsTheStepIsTaken()
    {
        for (const int tokens : {4, 8, 16})
            writeCapture("sizes", tokens);
        const ProfilePtr profile = load(writeReplay("sizes", 6)).profile;
        QCOMPARE(profile->companionPaths.size(), 1);
        VERIFY_NEAR(flopsIn(profile, "Out_0"), 2.0 * 8 * 1024 * 1024);
    }

    void aCaptureOfAnotherBatchGivesNoShapes()
    {
        writeCapture("larger", 64);
        const ProfilePtr profile = load(writeReplay("larger")).profile;
        VERIFY_NEAR(layerIn(profile, "Out_0").timeS, 10e-6);
        QVERIFY(!flopsIn(profile, "Out_0"));
    }

    void aCaptureOfAnotherModelIsRefused()
    {
        const QString capture = writeCapture("other", 8, 5);
        const ProfilePtr beside = load(writeReplay("other")).profile;
        VERIFY_CONTAINS(problemsOf(beside),
                        "was not used: its 35 launches for 8 tokens fit no graph");
        VERIFY_CONTAINS(notesOf(beside), "inferred");
        VERIFY_CONTAINS(load(writeReplay("alone"), {.modelPath = capture}).profile->modelRefusal,
                        "was not attached: its 35 launches");
    }

    void aCaptureIsNoRun()
    {
        const QString capture =
            writeScratch("named/bs_8_rank0.json", ServedModel().capture(8).trace());
        const ProgramResult alone = runProgram({"summary", capture});
        QCOMPARE(alone.status, 1);
        VERIFY_CONTAINS(alone.err, "open the trace that replays them");

        const ProgramResult together =
            runProgram({"layers", capture, writeReplay("named"), "--csv"});
        QCOMPARE(together.status, 0);
        VERIFY_CONTAINS(together.out, "Qkv_3");
    }

    void anEagerTraceCanBeAttached()
    {
        ServedModel eager;
        for (int step = 0; step < 4; ++step)
            eager.runEagerly("step[DECODE bs=8]", 8);
        const ProfilePtr profile =
            load(writeReplay("eager"),
                 {.modelPath = writeScratch("eager/eager.json", eager.trace())})
                .profile;
        VERIFY_NEAR(flopsIn(profile, "Up_1"), 2.0 * 8 * 1024 * 8192);
        VERIFY_CONTAINS(notesOf(profile), "the eager trace eager.json");
    }

    void kernelsMayNameTheirModule()
    {
        QByteArray trace = ServedModel(1).decode(5, 8).trace();
        trace.replace(R"("device": 0)", R"("device": 0, "module_fqn": "layers.0.mlp")");
        const ProfilePtr profile = loadText(trace).profile;
        QVERIFY(rowsOf(profile->runs.at(0)).contains("layers.0/mlp|mlp up_gemm 40"));
    }

    void repetitionAloneGivesBlocksAndTheirParts()
    {
        const ProfilePtr profile = loadText(ServedModel(6).decode(5, 8, 700).trace()).profile;
        QMap<QString, double> timesS;
        for (const Layer &layer : profile->runs.at(0).layers)
            timesS[layer.module] += layer.timeS.value_or(0);
        QCOMPARE(timesS.size(), 6 * 3);
        VERIFY_NEAR(timesS["InferredBlock_5/attention_5"], 45e-6);
        VERIFY_NEAR(timesS["InferredBlock_5/mlp_5"], 45e-6);
        VERIFY_NEAR(timesS["InferredBlock_0/normalization_0"], 10e-6);
    }

    void aFolderIsItsRanksAlone()
    {
        const QString replay = writeReplay("job");
        writeCapture("job", 8);
        writeScratch("job/host_1.async_llm.2.pt.trace.json", traceOf(stepsOf({10, 10}, 1)));
        QCOMPARE(profilesIn(QFileInfo(replay).path()).paths, QStringList{replay});
    }
};

QTEST_GUILESS_MAIN(TestGraphLayers)
#include "tst_graphlayers.moc"
