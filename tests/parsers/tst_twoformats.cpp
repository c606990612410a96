// Made-up programs, each written as a PyTorch trace and as an Nsight Systems export.

#include "madetrace.h"
#include "testing.h"
#include "timelinesummary.h"
#include "traces.h"

#include <QRandomGenerator>

#include <sqlite3.h>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Writes each event in both formats. Times are in microseconds.
class Recorder
{
public:
    void range(const QString &name, bool isOperator, int start, int length, int thread = 1)
    {
        m_events += Testing::range(isOperator ? "cpu_op" : "user_annotation", name, start, length,
                                   {}, QString::number(thread));
        insert("NVTX_EVENTS", start, length,
               QString("59, (5 << 24) + %1, '%2'").arg(thread).arg(name));
    }

    void call(const QString &name, int start, int thread = 1)
    {
        m_events += Testing::range("cuda_runtime", name, start, 1,
                                   QString("'correlation': %1").arg(++m_correlation),
                                   QString::number(thread));
        insert("CUPTI_ACTIVITY_KIND_RUNTIME", start, 1,
               QString("(5 << 24) + %1, %2, %3").arg(thread).arg(m_correlation).arg(idOf(name)));
    }

    // Of the last call.
    void kernel(const QString &name, int start, int length)
    {
        m_events += Testing::range("kernel", name, start, length,
                                   QString("'correlation': %1").arg(m_correlation), "7", "0");
        insert("CUPTI_ACTIVITY_KIND_KERNEL", start, length,
               QString("0, 7, 5 << 24, %1, %2").arg(m_correlation).arg(idOf(name)));
    }

    Run asPyTorch() const { return loadEvents(m_events).profile->runs.at(0); }

    Run asNsight() const
    {
        const QString path = writeScratch("program.sqlite", {});
        sqlite3 *database = nullptr;
        sqlite3_open(qPrintable(path), &database);
        if (sqlite3_exec(database, qPrintable(m_sql + "COMMIT"), nullptr, nullptr, nullptr)
            != SQLITE_OK)
            qFatal("%s", sqlite3_errmsg(database));
        sqlite3_close(database);
        return load(path).profile->runs.at(0);
    }

private:
    void insert(const char *table, int start, int length, const QString &rest)
    {
        m_sql += QString("INSERT INTO %1 VALUES (%2000, %3000, %4);")
                     .replace("%2", QString::number(start))
                     .replace("%3", QString::number(start + length))
                     .arg(table, rest);
    }

    qsizetype idOf(const QString &name)
    {
        if (!m_strings.contains(name)) {
            m_sql +=
                QString("INSERT INTO StringIds VALUES (%1, '%2');").arg(m_strings.size()).arg(name);
            m_strings += name;
        }
        return m_strings.indexOf(name);
    }

    QByteArrayList m_events;
    QStringList m_strings;
    int m_correlation = 0;
    QString m_sql = R"(PRAGMA synchronous = OFF; BEGIN;
        CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
        CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text);
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, globalPid,
            correlationId, demangledName);)";
};

// A training loop whose host waits for the GPU at the end of each step.
struct Program
{
    explicit Program(QRandomGenerator &random)
        : steps(random.bounded(5, 9))
        , warmUpSteps(random.bounded(3))
        , mark(QStringList{"ProfilerStep#%1", "train_step_%1", {}}[random.bounded(3)])
        , hasOperators(random.bounded(2))
        , capturesFirst(random.bounded(2))
        , losesKernels(!mark.isEmpty() && random.bounded(4) == 0)
        , kernelLengths(random.bounded(2, 7))
    {
        for (int &length : kernelLengths)
            length = random.bounded(5, 60);
    }

    // A kernel starts 3 after its operator, and the host goes on 2 after its end.
    int operation(Recorder &recorder, const QString &name, int now, int length, int thread) const
    {
        if (hasOperators)
            recorder.range("aten::" + name, true, now, 3, thread);
        recorder.call("cudaLaunchKernel", now + 1, thread);
        recorder.kernel(name + "_kernel", now + 3, length);
        return now + length + 5;
    }

    int step(Recorder &recorder, int start, int slowdown) const
    {
        int now = operation(recorder, "embedding", start + 10, 10, 1);
        for (const int length : kernelLengths)
            now = operation(recorder, "mm", now, slowdown * length, 1);
        const int backward = now;
        for (const int length : kernelLengths) {
            if (hasOperators)
                recorder.range("autograd::engine::evaluate_function: MmBackward0", true, now + 1, 5,
                               2);
            now = operation(recorder, "mm", now + 2, 2 * slowdown * length, 2);
        }
        recorder.range("backward", false, backward, now - backward);
        if (losesKernels)
            recorder.call("cudaLaunchKernel", now + 1);
        recorder.call("cudaDeviceSynchronize", now + 3);
        return now + 5;
    }

    Recorder record() const
    {
        Recorder recorder;
        if (capturesFirst) {
            recorder.call("cudaStreamBeginCapture", 10);
            recorder.call("cudaLaunchKernel", 20);
            recorder.call("cudaStreamEndCapture", 30);
        }
        for (int number = 0, now = 100; number < steps; ++number) {
            const int start =
                std::exchange(now, step(recorder, now, number < warmUpSteps ? 20 : 1));
            if (!mark.isEmpty())
                recorder.range(mark.arg(number), false, start, now - start);
        }
        return recorder;
    }

    int busy() const { return 10 + 3 * std::reduce(kernelLengths.begin(), kernelLengths.end()); }
    int stepLength() const { return busy() + 20 + 12 * int(kernelLengths.size()); }

    int steps;
    int warmUpSteps;
    QString mark;
    bool hasOperators;
    bool capturesFirst;
    bool losesKernels;
    QList<int> kernelLengths;
};

QStringList answerOf(const Run &run)
{
    QStringList answer = rowsOf(run) + run.notes;
    for (const Layer &layer : run.layers)
        answer += layer.type + phaseKey(layer.phase) + roleKey(layer.role);
    for (const Step &step : run.timelineSummary->steps) {
        answer += QString("%1 %2 %3").arg(step.name).arg(step.span.lengthNs()).arg(int(step.mark));
        for (const double gapS : step.split->gapsS)
            answer += QString::number(gapS);
    }
    return answer << run.conditions[Condition::Clock];
}

} // namespace

class TestTwoFormats : public QObject
{
    Q_OBJECT

private slots:
    void oneProgramGivesOneAnswer()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 100; ++round) {
            const Program program(random);
            const Recorder recorder = program.record();
            const Run run = recorder.asPyTorch();
            const Run other = recorder.asNsight();
            QCOMPARE(answerOf(other), answerOf(run));

            // Both might be wrong alike.
            QCOMPARE(run.timelineSummary->recordedSteps, program.steps);
            VERIFY_NEAR(run.stepTimeS, program.stepLength() * 1e-6);
            double sumS = 0;
            for (const Layer &layer : run.layers)
                sumS += *layer.timeS;
            VERIFY_NEAR(sumS, program.busy() * 1e-6);
            QCOMPARE(run.caveat, program.losesKernels ? Caveat::LostKernels : Caveat::None);
            QCOMPARE(other.caveat, run.caveat);
        }
    }
};

QTEST_GUILESS_MAIN(TestTwoFormats)
#include "tst_twoformats.moc"
