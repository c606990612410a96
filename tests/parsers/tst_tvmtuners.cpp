#include "testing.h"

#include <QtEndian>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QByteArray workloadLine(const QByteArray &block)
{
    const QByteArray module =
        R"({"nodes":[{"type_key":"tir.Block","attrs":{"name_hint":"1"}},{"repr_str":")" + block
        + "\"}]}";
    QByteArray length(8, 0);
    qToLittleEndian<qint64>(module.size(), length.data());
    return R"(["123",")" + (length + module).toBase64() + "\"]\n";
}

} // namespace

class TestTvmTuners : public QObject
{
    Q_OBJECT

private slots:
    void ansorTasksAreKnownByTheirWholeKey()
    {
        const ProfilePtr profile = loadFixture("ansor/mixed-keys.json");
        QCOMPARE(profile->recorded.failedTrials, 1);
        const Run &run = profile->runs.at(0);
        QCOMPARE(run.conditions[Condition::Device], "llvm:toy");
        QCOMPARE(run.layers.size(), 4U);
        QCOMPARE(run.layers[0].name, "01234567 1×8, 8×4, 1×4");
        QCOMPARE(run.layers[0].workload->geometry.op, Operator::Opaque);
        VERIFY_NEAR(run.layers[0].timeS, 0.003);
        QCOMPARE(run.layers[3].name, "matmul_add 64 float32");
    }

    void metaScheduleRecordsAlone()
    {
        const ProfilePtr profile = loadFixture("metaschedule/database_tuning_record.json");
        QCOMPARE(profile->recorded.trials, 4);
        QCOMPARE(profile->recorded.failedTrials, 2);
        const Run &run = profile->runs.at(0);
        QCOMPARE(run.conditions[Condition::Device], "nvidia/toy");
        // Equal blocks and arguments do not make one workload.
        QCOMPARE(run.layers.size(), 2U);
        VERIFY_NEAR(run.layers[0].timeS, 0.002);
        QCOMPARE(run.layers[0].outputs[0].shape, Shape({1, 4}));
    }

    void metaScheduleWorkloadsNameTheRecords()
    {
        const QString workloads = writeScratch("db/database_workload.json",
                                               workloadLine("first") + workloadLine("second"));
        VERIFY_CONTAINS(problemsOf(load(workloads).profile), "holds no timings");

        const QString records =
            writeScratch("db/database_tuning_record.json",
                         readFile(fixturePath("metaschedule/database_tuning_record.json")));
        const RunViews runs = runsOf({load(workloads).profile, load(records).profile});
        QCOMPARE(runs.size(), 1);
        QCOMPARE(runs[0].layers()[1].name, "second #1");
    }

    void schedulerLogGivesItsLastTable()
    {
        const Run run = loadFixture("metaschedule/scheduler.log")->runs.at(0);
        QCOMPARE(run.kind, RunKind::Network);
        VERIFY_NEAR(run.layers[0].timeS, 60e-6);
        VERIFY_NEAR(run.layers[0].statedFlops, 12000);
        QVERIFY(!run.layers[1].timeS);
        QVERIFY(!run.layers[1].statedFlops);

        const LoadResult cut =
            loadText(readFile(fixturePath("metaschedule/scheduler.log")).chopped(200));
        QCOMPARE(cut.outcome, Outcome::Partial);
        VERIFY_NEAR(cut.profile->runs[0].layers[0].timeS, 120e-6);
    }
};

QTEST_GUILESS_MAIN(TestTvmTuners)
#include "tst_tvmtuners.moc"
