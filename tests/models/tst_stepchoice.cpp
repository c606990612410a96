// The Steps stage: which ranges or periods are steps, and which of those count.

#include "madetrace.h"
#include "testing.h"
#include "timelinesummary.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Each letter is a call that takes 10 µs, 5 of them on the GPU.
MadeTrace traceOfLetters(const QString &letters)
{
    static const QHash<QChar, QString> kernels = {
        {u'm', "sgemm"},      {u'c', "cudnn_convolution"}, {u'a', "flash_attention"},
        {u'r', "relu"},       {u'n', "layer_norm"},        {u'e', "embedding_kernel"},
        {u'o', "fused_adam"}, {u'h', "Memcpy HtoD"},       {u'i', "normal_init"}};
    MadeTrace trace;
    qint64 now = 0;
    for (const QChar letter : letters) {
        if (letter == u's')
            trace.call("cudaDeviceSynchronize", now - 1);
        else
            trace.launch(now, kernels[letter], now + 2, 5);
        now += letter == u's' ? 0 : 10;
    }
    return trace;
}

// Steps of those lengths, each with one kernel that fills half of it.
MadeTrace traceOfSteps(const QList<int> &lengths, const QStringList &names = {})
{
    MadeTrace trace;
    qint64 now = 0;
    for (int step = 0; step < lengths.size(); now += lengths[step++]) {
        trace.range(names.value(step, QString("ProfilerStep#%1").arg(step)), now, lengths[step]);
        trace.launch(now + 1, "gemm", now + 2, lengths[step] / 2);
    }
    return trace;
}

QString times(int count, const QString &text)
{
    return text.repeated(count);
}

const QString block = "nmmmamnmrm";

} // namespace

class TestStepChoice : public QObject
{
    Q_OBJECT

private slots:
    void findsStepsFromWhatRepeats_data()
    {
        QTest::addColumn<QString>("letters");
        QTest::addColumn<int>("steps");
        QTest::addColumn<int>("calls");
        const auto row = [](const char *name, const QString &letters, int steps, int calls) {
            QTest::newRow(name) << letters << steps << calls;
        };
        const QString pass = 'e' + times(6, block) + "nm";
        row("a transformer after its set-up", times(200, "hi") + times(4, pass), 4, 63);
        row("one pass of it", pass, 0, 0);
        row("one pass whose blocks synchronise", 'e' + times(6, block + 's') + "nm", 0, 0);
        row("one pass of a vision transformer", 'c' + times(12, block) + "nm", 0, 0);
        row("a stack of blocks alone", times(12, block), 0, 0);
        row("that stack, with a wait after each pass", times(5, times(4, block) + "rs"), 5, 41);
        row("no kernel occurs once a step", times(4, times(6, block) + "nms"), 4, 62);
        row("a loss that is logged every fifth step", times(4, times(5, pass) + "rh"), 20, 63);
        row("accumulated gradients", times(3, times(4, pass) + 'o'), 3, 253);
        row("one step of them", times(4, pass) + 'o', 0, 0);
        row("a first step with more work", "eii" + pass.mid(1) + times(5, pass), 6, 63);
        row("a recording cut at both ends", times(6, pass).mid(20, 330), 5, 63);
        row("a convolutional network that never waits", times(5, times(20, "cr") + 'm'), 5, 41);
        row("tiny kernels", times(500, "rn"), 0, 0);
        row("one product again and again", times(10, "m"), 0, 0);
        row("loading weights", times(50, "hs") + "rn", 0, 0);
    }

    void findsStepsFromWhatRepeats()
    {
        QFETCH(const QString, letters);
        QFETCH(const int, steps);
        QFETCH(const int, calls);
        const Run run = traceOfLetters(letters).analysed();
        const TimelineSummary &summary = *run.timelineSummary;
        QCOMPARE(summary.recordedSteps, steps);
        if (steps == 0) {
            QVERIFY(!run.stepTimeS);
            VERIFY_CONTAINS(run.notes.join(u' '), "none could be inferred");
            return;
        }
        QCOMPARE(summary.stepSource, StepSource::Found);
        VERIFY_NEAR(summary.leadingStep()->medianS, calls * 10e-6);
    }

    void theUserCutsTheTraceOrKeepsItWhole()
    {
        const QString letters = "hhh" + times(500, "rn");
        const Run cut = traceOfLetters(letters).analysed({}, 20);
        VERIFY_NEAR(cut.stepTimeS, 500e-6);
        QCOMPARE(rowsOf(cut), QStringList({"|relu 125", "|layer_norm 125"}));

        // Where nothing repeats, the total is still divided.
        QCOMPARE(rowsOf(traceOfLetters("mrn").analysed({}, 2)).first(), "|sgemm 2.5");

        const Run whole = traceOfLetters(times(4, "emm")).analysed("none");
        QVERIFY(!whole.stepTimeS);
        QCOMPARE(rowsOf(whole), QStringList({"|embedding_kernel 20", "|sgemm 40"}));
    }

    void warmUpNeverCountsInLayers_data()
    {
        QTest::addColumn<QList<int>>("lengths");
        QTest::newRow("one step") << QList{2000, 100, 100, 100, 100, 100};
        QTest::newRow("half of them") << QList{2000, 900, 400, 100, 100, 100};
        QTest::newRow("a quick one between") << QList{2000, 100, 900, 100, 100, 100, 100, 100};
        QTest::newRow("the first of two") << QList{2000, 100};
    }

    void warmUpNeverCountsInLayers()
    {
        QFETCH(const QList<int>, lengths);
        const Run run = traceOfSteps(lengths).analysed();
        QCOMPARE(rowsOf(run), QStringList("|gemm 50"));
        VERIFY_CONTAINS(run.notes.join(u' '), "Left out as warm-up");
    }

    void rangesNamedWarmUpAreNoSteps()
    {
        const Run run = traceOfSteps({5000, 4000, 100, 100, 100},
                                     {"warmup_step_0", "warmup_step_1", "train_step_0",
                                      "train_step_1", "train_step_2"})
                            .analysed();
        QCOMPARE(rowsOf(run), QStringList("|gemm 50"));
        VERIFY_NEAR(run.stepTimeS, 100e-6);
    }

    void aNamedStepKeepsWhatFollowsItsRange()
    {
        MadeTrace trace;
        for (qint64 step = 0; step < 3; ++step) {
            trace.range("batch", 100 * step, 20);
            trace.launch(100 * step + 1, "gemm", 100 * step + 2, 30);
            trace.launch(100 * step + 50, "update", 100 * step + 52, 10);
        }
        trace.launch(400, "evaluation", 402, 900);
        QCOMPARE(rowsOf(std::move(trace).analysed()), QStringList({"|gemm 30", "|update 10"}));
    }

    void twoNestedMarksAreOneStep()
    {
        MadeTrace trace;
        trace.range("execute_context_0(0)_generation_4(4)", 0, 100);
        trace.range("step[DECODE bs=4]", 5, 90);
        trace.launch(10, "gemm", 12, 70);
        const Run run = std::move(trace).analysed();
        QCOMPARE(run.timelineSummary->recordedSteps, 1);
        QCOMPARE(rowsOf(run), QStringList("|gemm 70"));
    }

    void aWaitForALateProfilerIsNoMeasurement()
    {
        MadeTrace trace;
        qint64 now = 0;
        for (const int wait : {900'000, 200, 200, 200}) {
            trace.range("step[DECODE bs=4]", now, 10);
            trace.launch(now + 1, "ncclKernel_AllReduce", now + 2, wait);
            now += wait + 100;
        }
        const Run run = std::move(trace).analysed();
        VERIFY_NEAR(run.stepTimeS, 300e-6);
        QCOMPARE(rowsOf(run), QStringList("|ncclKernel_AllReduce 200"));
    }
};

QTEST_GUILESS_MAIN(TestStepChoice)
#include "tst_stepchoice.moc"
