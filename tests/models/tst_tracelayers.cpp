// The stages Nest and Layers.

#include "madetrace.h"
#include "testing.h"
#include "torchnames.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

EventLabel torchRange(const QString &name)
{
    return labelOfTorchRange(name, TorchRange::Function);
}

const QString engine = "autograd::engine::evaluate_function: MmBackward0";

} // namespace

class TestTraceLayers : public QObject
{
    Q_OBJECT

private slots:
    void aCallIsAnOutermostOperatorWithItsWork()
    {
        MadeTrace trace;
        trace.add(labelOfOperator("aten::linear"), 0, 20);
        trace.operation("aten::addmm", 2, "gemm", 30);
        trace.launch(10, "bias", 35, 5);
        trace.launch(30, "loose", 45, 7);
        TraceDraft draft = std::move(trace).linked();
        const Calls calls = nestEvents(draft.timeline);
        QCOMPARE(calls.all.size(), 2U);
        QCOMPARE(calls.all[0].inside, 3U);
        QCOMPARE(calls.timeNsOf(calls.all[0]), 35'000);
        QCOMPARE(draft.timeline.labelOf(*calls.work[1]).launchedBy, "aten::linear");
        QCOMPARE(calls.all[1].origin, Call::Launch);
        QCOMPARE(calls.timeNsOf(calls.all[1]), 7000);
    }

    void aCrossingRangeEndsWhenItEnds()
    {
        MadeTrace trace;
        trace.range("mode", 0, 20);
        trace.range("region", 10, 90);
        trace.operation("aten::add", 12, "add", 1);
        trace.operation("aten::mm", 30, "gemm", 5);
        QCOMPARE(rowsOf(std::move(trace).analysed()),
                 QStringList({"mode/region|aten::add 1", "region|aten::mm 5"}));
    }

    void workForAWaitingThreadIsInItsRange()
    {
        MadeTrace trace;
        trace.range("Forward", 0, 20);
        trace.launch(5, "a", 10, 19);
        trace.range("Backward", 30, 100);
        trace.onThread(1).launch(40, "b", 50, 153);
        trace.onThread(2).onStream(8).launch(60, "Memcpy HtoD", 70, 4); // A loader's.
        const Run run = std::move(trace).analysed();
        QCOMPARE(rowsOf(run), QStringList({"Forward|a 19", "Backward|b 153", "|Memcpy HtoD 4"}));
        QCOMPARE(run.layers[1].phase, Phase::Backward);
    }

    void aBackwardCallGoesUnderItsForwardModule()
    {
        MadeTrace trace;
        trace.range("fwd", 0, 20);
        trace.add({.name = "Linear_0", .nesting = Nesting::Module}, 1, 10);
        trace.add(labelOfOperator("aten::linear"), 2, 5, {.sequence = 3});
        trace.range("bwd", 30, 50);
        trace.onThread(1).add(torchRange(engine), 40, 20, {.sequence = 3});
        trace.add(labelOfOperator("aten::mm"), 42, 9);
        QCOMPARE(rowsOf(std::move(trace).analysed()),
                 QStringList({"forward/fwd/Linear_0|Linear_0 aten::linear 5",
                              "backward/bwd/Linear_0|aten::mm 9"}));
    }

    void aClosureIsNoWorkOfTheOptimizer()
    {
        MadeTrace trace;
        trace.range("Optimizer.step#SGD.step", 0, 200);
        trace.operation("aten::linear", 5, "gemm", 20);
        trace.onThread(1).add(torchRange(engine), 40, 20);
        trace.operation("aten::mm", 42, "gemm", 40);
        trace.onThread(0).operation("aten::_foreach_add_", 100, "apply", 5);
        QCOMPARE(rowsOf(std::move(trace).analysed()),
                 QStringList({"forward|aten::linear 20", "backward/MmBackward0|aten::mm 40",
                              "optimizer/Optimizer.step#SGD.step|aten::_foreach_add_ 5"}));
    }

    void theNthCallIsOneLayerInEveryStep()
    {
        MadeTrace trace;
        for (qint64 step = 0; step < 2; ++step) {
            trace.range(QString("ProfilerStep#%1").arg(step), 100 * step, 100);
            trace.operation("aten::mm", 100 * step + 1, "gemm", 10 + 2 * step);
            trace.operation("aten::mm", 100 * step + 30, "gemm", 40);
        }
        const Run run = std::move(trace).analysed();
        QCOMPARE(rowsOf(run), QStringList({"|aten::mm #1 11", "|aten::mm #2 40"}));
        VERIFY_NEAR(run.layers[0].spreadS, std::sqrt(2.0) * 1e-6);
    }

    void aRangeThatCountsTheStepsDoesNotSplitTheLayers()
    {
        MadeTrace trace;
        for (qint64 token = 0; token < 3; ++token) {
            trace.range(QString("ProfilerStep#%1").arg(token), 100 * token, 100);
            trace.range(QString("token %1").arg(token), 100 * token + 1, 90);
            for (qint64 block = 0; block < 2; ++block) {
                const qint64 now = 100 * token + 40 * block + 5;
                trace.range(QString("block %1").arg(block), now, 10);
                trace.launch(now + 1, "gemm", now + 3, 10 + block);
            }
        }
        QCOMPARE(rowsOf(std::move(trace).analysed()),
                 QStringList({"token/block 0|gemm 10", "token/block 1|gemm 11"}));
    }

    void workWithoutALaunchFollowsItsStream()
    {
        MadeTrace trace;
        trace.work(labelOfKernel("early"), 1, 500, 0);
        for (qint64 step = 0; step < 2; ++step) {
            // The GPU is five steps behind the host.
            trace.range(QString("ProfilerStep#%1").arg(step), 100 * step, 100);
            trace.launch(100 * step + 5, "gemm", 600 + 100 * step, 30);
            trace.work(labelOfKernel("triton"), 640 + 100 * step, 20, 0);
        }
        const Run run = std::move(trace).analysed();
        QCOMPARE(rowsOf(run), QStringList({"|gemm 30", "|triton 20"}));
        VERIFY_CONTAINS(run.notes.join(u' '), "1 GPU operation (500.0 µs) launched before");
    }
};

QTEST_GUILESS_MAIN(TestTraceLayers)
#include "tst_tracelayers.moc"
