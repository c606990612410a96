#include "findings.h"
#include "stepwording.h"
#include "testing.h"
#include "timelinesummary.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

RunView runOf(const QByteArrayList &events, const LoadOptions &options = {})
{
    return runsOf({loadEvents(events, options).profile}).first();
}

QList<Step::Mark> marksOf(const RunView &run)
{
    QList<Step::Mark> marks;
    for (const Step &step : run.trace()->steps)
        marks += step.mark;
    return marks;
}

QStringList rulesOf(const RunView &run)
{
    QStringList rules;
    for (const Finding &finding : findingsOf(run, {}))
        rules += finding.rule;
    return rules;
}

} // namespace

class TestSteps : public QObject
{
    Q_OBJECT

private slots:
    void splitsAStep_data()
    {
        QTest::addColumn<bool>("keepsEvents");
        QTest::newRow("with its events") << true;
        QTest::newRow("without them") << false;
    }

    // In each 1000 µs, a copy runs from 415 to 465, a product from 470 to 770, and an all-reduce
    // from 700 to 900. The host synchronises until 910, loads data until 400, and then starts the
    // copy.
    void splitsAStep()
    {
        QFETCH(const bool, keepsEvents);
        const RunView run =
            runsOf({loadFixture("pytorch/input-bound.json", {.keepsEvents = keepsEvents})}).first();
        QCOMPARE(run.run->timeline != nullptr, keepsEvents);
        VERIFY_NEAR(run.run->stepTimeS, 1e-3);
        const MeanStep &step = *run.trace()->leadingStep();
        QCOMPARE(step.count, 3);
        QCOMPARE(step.synchronisations, 1);
        const Split &split = *step.split;
        VERIFY_NEAR(split.computeS, 300e-6);
        VERIFY_NEAR(split.communicationS, 130e-6);
        VERIFY_NEAR(split.copyS, 50e-6);
        VERIFY_NEAR(split[IdleCause::Queued], 5e-6);
        VERIFY_NEAR(split[IdleCause::Synchronising], 10e-6);
        VERIFY_NEAR(split[IdleCause::Python], 90e-6);
        VERIFY_NEAR(split[IdleCause::DataLoading], 400e-6);
        VERIFY_NEAR(split[IdleCause::Operators], 15e-6);
        QCOMPARE(describeStep(run), "A step takes 1.000 ms; the GPU is idle for 520.0 µs (52.0%), "
                                    "mostly while the host loads data "
                                    "(400.0 µs), and only communicates for 130.0 µs (13.0%).");

        const Finding finding = findingsOf(run, {}).first();
        QCOMPARE(finding.rule, "input-bound");
        VERIFY_NEAR(finding.stakeS, 400e-6);
        QVERIFY(finding.layers.moment->span == TimeSpan(1'900'000, 2'415'000));
        QVERIFY(!rulesOf(run).contains("host-bound"));
    }

    void aHostThatRunsAheadDoesNotShortenTheStep()
    {
        QByteArrayList events;
        for (int step = 0; step < 4; ++step)
            events << range("user_annotation", QString("ProfilerStep#%1").arg(step), 10 * step, 10)
                   << range("cpu_op", "aten::mm", 10 * step + 1, 5)
                   << launched(step + 1, 10 * step + 2, "gemm", 50 + 500 * step, 499);
        const RunView run = runOf(events);
        VERIFY_NEAR(run.run->stepTimeS, 500e-6);
        VERIFY_NEAR(run.trace()->leadingStep()->split.value()[IdleCause::Queued], 1e-6);
        QCOMPARE(rulesOf(run), QStringList());
    }

    void theTimelineStartsOnTheWorkAndNotOnTheTeardown()
    {
        const RunView run = runOf(QByteArrayList{range("cpu_op", "aten::mm", 0, 5),
                                                 range("cuda_runtime", "cudaFree", 200, 9800)}
                                  + launched(1, 1, "gemm", 10, 90));
        const Answer answer = answerOn("timeline", {run});
        VERIFY_NEAR(answer.chart().timeline.range.value().seconds(), 90e-6);
        VERIFY_NEAR(answerOn("timeline", {run}, answer.remedies.at(0).state)
                        .chart()
                        .timeline.range.value()
                        .seconds(),
                    10e-3);
    }

    void marksWarmUpAndOutliers()
    {
        using enum Step::Mark;
        const RunView run = runOf(stepsOf({900, 100, 100, 200, 100, 100, 100}, 90));
        QCOMPARE(marksOf(run), QList({WarmUp, None, None, Outlier, None, None, OpenEnded}));
        VERIFY_NEAR(run.run->stepTimeS, 120e-6);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "Left out as warm-up: 1 step.");
        // A loader that falls behind now and then is no warm-up, though it does so first.
        QCOMPARE(marksOf(runOf(stepsOf({300, 100, 100, 100, 300, 100, 100}, 90))).first(), Outlier);
    }

    void aLoneStepIncludesItsWaitOnTheHost()
    {
        const RunView run = runOf(
            QByteArrayList{range("user_annotation", "ProfilerStep#1", 0, 100),
                           range("user_annotation", "enumerate(DataLoader)#Iter.__next__", 0, 60),
                           range("cpu_op", "aten::mm", 60, 5)}
            + launched(1, 61, "gemm", 65, 55));
        VERIFY_NEAR(run.run->stepTimeS, 120e-6);
        VERIFY_NEAR(run.trace()->leadingStep()->dataLoadingS, 60e-6);
    }

    void keepsPrefillAndDecodeApart()
    {
        const QString prefill = "execute_context_1(512)_generation_0(0)";
        const QString decode = "execute_context_0(0)_generation_4(4)";
        // The server waits for requests after its fourth step.
        const QByteArrayList events =
            stepsOf({60, 50, 52, 9000, 60, 54, 50}, 45,
                    {prefill, decode, decode, decode, prefill, decode, decode});
        const RunView run = runOf(events);
        VERIFY_NEAR(run.run->stepTimeS, 52e-6);
        VERIFY_NEAR(run.trace()->meanOf(StepKind::Prefill)->timeS, 60e-6);
        QCOMPARE(run.layers().front().samples, 5);
        QCOMPARE(run.profile->recorded.steps, 7);
        VERIFY_NEAR(runOf(events, {.settings = {{"step-kind", "prefill"}}}).run->stepTimeS, 60e-6);
        // The user's own count goes first, as it does for any trace without the profiler's steps.
        VERIFY_NEAR(runOf(events, {.settings = {{"iterations", "1"}}}).layers().front().timeS,
                    45e-6);
    }

    void blamesTheHostOnlyWhereItIsLate_data()
    {
        QTest::addColumn<QByteArrayList>("between");
        QTest::addColumn<int>("launch");
        QTest::addColumn<int>("cause");
        QTest::addColumn<int>("microseconds");
        QTest::addColumn<QString>("says");
        const auto row = [](const char *name, const QByteArrayList &between, int launch,
                            IdleCause cause, int microseconds, const QString &says) {
            QTest::newRow(name) << between << launch << int(cause) << microseconds << says;
        };
        row("a pause", {}, 999, IdleCause::Python, 979, "longest pause");
        row("compiling",
            {range("user_annotation", "_compile.compile_inner (dynamo_timed)", 100, 800)}, 999,
            IdleCause::Compiling, 800, "compiles");
        row("allocating", {range("cuda_runtime", "cudaMalloc", 100, 800)}, 999,
            IdleCause::Allocating, 800, "allocates memory");
        row("a blocking copy", {range("cuda_runtime", "hipMemcpy", 100, 800)}, 999,
            IdleCause::Synchronising, 800, "synchronises");
        row("another thread", {range("cuda_runtime", "cudaMalloc", 100, 800, {}, "2")}, 999,
            IdleCause::Python, 979, "pause");
        row("launched in time", {}, 15, IdleCause::Queued, 980, {});
        row("launched only just late", {}, 21, IdleCause::AfterLaunch, 978, {});
        row("lost kernels", {range("cuda_runtime", "cudaLaunchKernel", 30, 1, "'correlation': 9")},
            999, IdleCause::Unrecorded, 970, {});
    }

    // The GPU works until 20, and from 1000 on.
    void blamesTheHostOnlyWhereItIsLate()
    {
        QFETCH(const QByteArrayList, between);
        QFETCH(const int, launch);
        QFETCH(const int, cause);
        QFETCH(const int, microseconds);
        QFETCH(const QString, says);
        const RunView run =
            runOf(launched(1, 5, "a", 10, 10) + between + launched(2, launch, "b", 1000, 10));
        QVERIFY(!run.run->stepTimeS);
        QVERIFY(run.trace()->steps.empty());
        VERIFY_NEAR(run.trace()->gpus.at(0).split[IdleCause(cause)], microseconds * 1e-6);
        QCOMPARE(rulesOf(run).contains("host-bound"), !says.isEmpty());
        if (!says.isEmpty())
            VERIFY_CONTAINS(findingsOf(run, {}).first().text, says);
    }

    void theBackwardThreadWaitsForTheMainOne()
    {
        const RunView run =
            runOf(launched(1, 5, "a", 10, 10)
                  + QByteArrayList{
                      range("cuda_runtime", "cudaMalloc", 20, 70),
                      range("cuda_runtime", "cudaLaunchKernel", 95, 5, "'correlation': 2", "2"),
                      range("kernel", "b", 100, 10, "'correlation': 2", "7", "0")});
        VERIFY_NEAR(run.trace()->wholeSplit.value()[IdleCause::Allocating], 70e-6);
    }

    void saysWhatIsMissing()
    {
        const RunView onHost =
            runOf({range("user_annotation", "ProfilerStep#1", 0, 100),
                   range("cpu_op", "aten::mm", 60, 30),
                   range("user_annotation", "enumerate(DataLoader)#Iter.__next__", 0, 50)});
        QCOMPARE(describeStep(onHost), "A step takes 100.0 µs on the host, of which 50.00 µs "
                                       "(50.0%) load data; no GPU work was recorded.");
        QVERIFY(rulesOf(onHost).contains("input-bound"));

        const RunView unlaunched = runOf({range("kernel", "a", 10, 10, {}, "7", "0"),
                                          range("kernel", "a", 90, 10, {}, "7", "0")});
        VERIFY_CONTAINS(describeStep(unlaunched), "has no steps");
        VERIFY_CONTAINS(stepNotices(unlaunched).join(u' '), "no launches");
        QCOMPARE(rulesOf(unlaunched), QStringList());
    }

    void aCallOfOnnxRuntimeIsAStep()
    {
        QByteArrayList events;
        for (const int start : {0, 1000, 5000}) {
            // Its kernel is timed on another clock.
            events += {range("Node", "n_kernel_time", start + 10, 20,
                             "'op_name': 'Conv', 'provider': 'CUDAExecutionProvider'"),
                       range("Kernel", "sgemm", 1e9 + start, 60,
                             "'op_name': 'Conv', 'parent_name': 'n_kernel_time'"),
                       range("Session", "model_run", start, start == 0 ? 900 : 100)};
        }
        const RunView run =
            runsOf({loadText('[' + events.join(",\n") + ']', {.format = "onnxruntime"}).profile})
                .first();
        QCOMPARE(marksOf(run).first(), Step::Mark::WarmUp);
        VERIFY_NEAR(run.run->stepTimeS, 100e-6);
        VERIFY_NEAR(run.trace()->leadingStep()->split->computeS, 60e-6);
        VERIFY_NEAR(run.trace()->leadingStep()->split->idleS(), 40e-6);
        QCOMPARE(run.trace()->kernels.at(0).label.category, KernelCategory::Convolution);
    }
};

QTEST_GUILESS_MAIN(TestSteps)
#include "tst_steps.moc"
