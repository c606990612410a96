#include "memoryuse.h"
#include "testing.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QByteArray memory(double time, int bytes, int address, int total, int reserved = 4000)
{
    return QString(
               R"({"ph": "i", "name": "[memory]", "pid": 1, "tid": 1, "ts": %1, "args": {"Device Type": 1, "Device Id": 0, "Bytes": %2%3}})")
        .arg(time)
        .arg(bytes)
        .arg(total < 0 ? QString()
                       : QString(R"(, "Addr": %1, "Total Allocated": %2, "Total Reserved": %3)")
                             .arg(address)
                             .arg(total)
                             .arg(reserved))
        .toUtf8();
}

// With 1000 bytes from before, the product keeps 100 for each sample, and softmax needs 500 more
// for a while.
QByteArrayList operators(int batch, bool hasTotals = true)
{
    const auto total = [=](int bytes) { return hasTotals ? 1000 + batch * bytes : -1; };
    return {range("cpu_op", "aten::mm", 0, 10),       range("cpu_op", "aten::empty", 1, 2),
            range("cpu_op", "aten::softmax", 20, 10), memory(28, -500 * batch, 2, total(100)),
            memory(2, 100 * batch, 1, total(100)),    memory(22, 500 * batch, 2, total(600)),
            memory(40, -100 * batch, 1, total(0))};
}

} // namespace

class TestMemory : public QObject
{
    Q_OBJECT

private slots:
    void peakMayLieBeforeTheFirstEvent()
    {
        const auto use = loadEvents({range("cpu_op", "aten::mm", 0, 30), memory(10, -4000, 1, 6000),
                                     memory(20, 3000, 2, 9000)})
                             .profile->runs.at(0)
                             .memory.at(0);
        QCOMPARE(use->peakBytes(), 10'000);
        QCOMPARE(use->peak, 0U);
    }

    void findsThePeakAndWhatIsAlive()
    {
        const RunViews runs = runsOf({loadEvents(operators(1)).profile});
        const Answer answer = answerOn("memory", runs);
        QCOMPARE(answer.main().caption().headline,
                 "Memory on cuda:0 peaks at 1.600 kB; 1.000 kB of it is from before the recording. "
                 "The largest known owner is aten::softmax, with 500 B.");
        QCOMPARE(answer.main().cell(0, "peak_layer").value, "aten::softmax");
        QCOMPARE(answer.main().cell(0, "peak_reserved_bytes").value, 4000);
        const TableModel &alive = *answer.table("alive")->model;
        QList<std::pair<QString, int>> rows;
        for (const int row : alive.orderedRows())
            rows.emplace_back(alive.cell(row, "name").value.toString(),
                              alive.cell(row, "bytes").value.toInt());
        QCOMPARE(rows, decltype(rows)({{"(before the recording, such as weights)", 1000},
                                       {"aten::softmax", 500},
                                       {"aten::mm", 100}}));

        QCOMPARE(runs[0].layers()[0].keptBytes, 100);
        QCOMPARE(runs[0].layers()[1].allocatedBytes, 500);
        QCOMPARE(runs[0].layers()[1].keptBytes, 0);
        QCOMPARE(findingsOf(runs[0], {}).last().rule, "memory-spike");
    }

    void ownersAreTheUsersFunctions()
    {
        const QByteArrayList frames = {
            range("python_function", "train.py(7): main", 0, 50),
            range("python_function", "net.py(3): attend", 19, 12),
            range("python_function", "torch/nn/functional.py(9): softmax", 19.5, 11)};
        for (const bool keepsEvents : {true, false}) {
            const Answer answer = answerOn(
                "memory",
                runsOf({loadText(traceOf(operators(1) + frames), {.keepsEvents = keepsEvents})
                            .profile}));
            const TableModel &owners = *answer.table("owners")->model;
            QCOMPARE(owners.cell(1, "name").value, "attend (net.py:3)");
            QCOMPARE(owners.cell(1, "stack").value,
                     "train.py(7): main › net.py(3): attend › torch/nn/functional.py(9): softmax › "
                     "aten::softmax");
            QCOMPARE(owners.cell(2, "name").value, "main (train.py:7)");
            QCOMPARE(owners.cell(2, "bytes").value, 100);
        }
    }

    void aTraceLeaksByItsOwnSteps()
    {
        QByteArrayList events;
        for (int step = 0; step < 4; ++step)
            events << range("user_annotation", "ProfilerStep#" + QString::number(step), 100 * step,
                            100)
                   << range("cpu_op", "aten::clone", 100 * step + 10, 20)
                   << memory(100 * step + 15, 64, step + 1, 64 * (step + 1));
        VERIFY_CONTAINS(
            answerOn("memory", runsOf({loadEvents(events).profile})).main().caption().headline,
            "aten::clone keeps 64 B more in each of 4 steps");
    }

    void aTraceTellsWhyMemoryRanOut()
    {
        // 1,600 of the 4,000 reserved bytes are in use.
        const auto headline = [](int wanted) {
            const QByteArray failure =
                memory(25, wanted, 0, 1600).replace("[memory]", "[OutOfMemory]");
            return answerOn("memory", runsOf({loadEvents(operators(1) << failure).profile}))
                .main()
                .caption()
                .headline;
        };
        VERIFY_CONTAINS(headline(2000), "through fragmentation: aten::softmax wanted 2.000 kB");
        VERIFY_CONTAINS(headline(2500), "ran short");
    }

    void withoutTotalsItIsGrowth()
    {
        const Answer answer = answerOn("memory", runsOf({loadEvents(operators(1, false)).profile}));
        VERIFY_CONTAINS(answer.main().caption().headline, "grows by up to 600");
        QVERIFY(!answer.main().cell(0, "peak_allocated_bytes").value.isValid());
        QCOMPARE(answer.table("alive")->model->rowCount(), 0);
        VERIFY_CONTAINS(
            answerOn("memory", fixtureRuns({"pytorch/input-bound.json"})).main().caption().headline,
            "profile_memory=True");
    }

    void eachColumnShowsItsHighestLevel()
    {
        QByteArrayList events = {range("cpu_op", "aten::mm", 0, 20'000)};
        for (int time = 0; time < 20'000; ++time)
            events += memory(time, 1, time, time == 12'345 ? 900 : 100 + time % 7);
        const ChartSpec chart = answerOn("memory", runsOf({loadEvents(events).profile})).chart();
        const auto slices = chart.bands.slices(0, 0.02, 30);
        QCOMPARE(slices.size(), 30U);
        // 12,345 of 20,000 microseconds lie in the nineteenth of thirty columns.
        QCOMPARE(slices[18].number, 12'346);
        QCOMPARE(slices[17].number % 7, 0);
    }

    void pointsOutUnusedReserves()
    {
        const QByteArray trace =
            traceOf(operators(1)).replace(R"("id": 0,)", R"("id": 0, "totalGlobalMem": 5000,)");
        QCOMPARE(findingsOf(runsOf({loadText(trace).profile}).first(), {}).last().rule,
                 "memory-reserved");
    }

    void estimatesTheLargestBatch()
    {
        RunViews runs = runsOf({load(writeScratch("b1.json", traceOf(operators(1)))).profile,
                                load(writeScratch("b4.json", traceOf(operators(4)))).profile});
        runs[0].conditions.setBatch(1);
        runs[1].conditions.setBatch(4);
        // (10,000 - 1000) / 600
        const ChartSpec chart =
            answerOn("scaling", runs, {{"metric", "memory"}, {"capacity", "10kB"}}).chart();
        VERIFY_CONTAINS(chart.caption.headline, "batch 15 should fit in 10.00 kB (estimated)");
        QCOMPARE(chart.series.first().points.last().y, 3400);
        QVERIFY(!answerOn("scaling", runs, {{"capacity", "10"}})
                     .applied["capacity"]
                     .objection.isEmpty());
        QCOMPARE(parseBytes("1.5 GiB"), 1610612736);
    }
};

QTEST_GUILESS_MAIN(TestMemory)
#include "tst_memory.moc"
