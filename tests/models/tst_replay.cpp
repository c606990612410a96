// Holds the replay's predictions against a simulation of the changed program.

#include "jobreplay.h"
#include "madeprogram.h"
#include "testing.h"
#include "whatif/whatif.h"

#include <QRandomGenerator>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

using Action = MadeProgram::Action;

const QString allReduce = "ncclKernel_AllReduce";

// Streams fork from stream 0 and join it again. The second half of a step is on another thread.
MadeProgram randomProgram(QRandomGenerator &random)
{
    MadeProgram program{.ranks = random.bounded(1, 5),
                        .dispatch = random.bounded(2, 60),
                        .unmarkedSteps = 2,
                        .recordsWaits = random.bounded(2) == 0};
    const int parts = random.bounded(6, 16);
    int thread = 0;
    const auto add = [&](Action action) {
        action.thread = thread;
        action.slowRank = action.kind != Action::Collective && random.bounded(8) == 0
                              ? random.bounded(program.ranks)
                              : -1;
        program.step += action;
    };
    const auto launchSome = [&](int stream) {
        const QString name = QString("kernel_%1").arg(random.bounded(3));
        for (int count = random.bounded(1, 6); count > 0; --count)
            add({Action::Launch, name, random.bounded(10, 400), stream});
    };
    launchSome(0);
    for (int part = 0; part < parts; ++part) {
        thread = part >= parts / 2 && part < parts - 1 ? 1 : 0;
        const int kind = random.bounded(6);
        if (kind < 2) {
            add({Action::Host, QString("host_%1").arg(kind), random.bounded(50, 1500)});
        } else if (kind == 2) {
            add({random.bounded(2) == 0 ? Action::StreamSync : Action::DeviceSync});
        } else if (kind < 5) {
            const bool communicates = kind == 4 && program.ranks > 1;
            const int side = communicates ? 9 : random.bounded(1, 3);
            add({.kind = Action::StreamWait, .stream = side, .awaitedStream = 0});
            if (communicates)
                add({Action::Collective, allReduce, random.bounded(100, 2000), side});
            else
                launchSome(side);
            launchSome(0);
            add({.kind = Action::StreamWait, .stream = 0, .awaitedStream = side});
        }
        launchSome(0);
    }
    return program;
}

double predicted(const RunViews &job, const WhatIfOptions &options)
{
    const WhatIf result = whatIf(job.first(), job, options);
    return result.prediction ? result.prediction->stepTimeS : -1;
}

double predicted(const MadeProgram &program, const WhatIfOptions &options)
{
    return predicted(program.record(), options);
}

QByteArray describe(double actualS, double expectedS)
{
    return QString("%1 µs, not %2").arg(actualS * 1e6).arg(expectedS * 1e6).toUtf8();
}

} // namespace

#define VERIFY_PREDICTS(actual, expected)                                                          \
    QVERIFY2(std::abs((actual) / (expected) - 1) < 0.03, describe(actual, expected))

class TestReplay : public QObject
{
    Q_OBJECT

private slots:
    void randomProgramsArePredicted_data()
    {
        QTest::addColumn<int>("seed");
        const int first = 1000 * qEnvironmentVariableIntValue("LAYERSCOPE_TEST_SEED");
        for (int seed = first; seed < first + 80; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void randomProgramsArePredicted()
    {
        QFETCH(int, seed);
        QRandomGenerator random(seed);
        const MadeProgram program = randomProgram(random);
        const RunViews job = program.record();

        const auto graph = replayGraphOf(job, {});
        const Replay unchanged(*graph, 0);
        for (ReplayGraph::NodeId node = 0; node < graph->nodes.size(); ++node)
            QCOMPARE(unchanged.timeOf(node), graph->nodes[node].timeNs);
        const WhatIf result = whatIf(job.first(), job, {});
        double pathS = 0;
        for (const PathEntry &entry : result.recorded->path)
            pathS += entry.timeS;
        VERIFY_NEAR(pathS, unchanged.spanOf(unchanged.typicalStep()).seconds());

        MadeProgram changed = program;
        WhatIfOptions options;
        for (int count = 0; count < 3; ++count) {
            const Action &action = program.step[random.bounded(int(program.step.size()))];
            const int factor = random.bounded(2, 9);
            if (action.kind >= Action::StreamSync) {
                changed = changed.withoutSynchronisations();
                options.assume += "no-sync";
            } else if (action.kind == Action::Host && factor > 5) {
                changed = changed.with(action.name, 0);
                options.remove += action.name;
            } else if (action.kind != Action::StreamWait) {
                changed = changed.with(action.name, factor);
                options.faster += QString("%1=%2").arg(action.name).arg(factor);
            } else {
                continue;
            }
            const double predictedS = predicted(job, options);
            const double simulatedS = changed.steadyStepS();
            VERIFY_PREDICTS(predictedS, simulatedS);
        }
    }

    void hiddenHostWorkGainsNothing()
    {
        const MadeProgram program{
            {{Action::Launch, "gemm", 5000}, {Action::Host, "log", 3000}, {Action::StreamSync}}};
        VERIFY_PREDICTS(predicted(program, {.remove = {"log"}}), 5015e-6);
        // At 1 ms the kernel hides behind the range in turn.
        VERIFY_PREDICTS(predicted(program, {.faster = {"gemm=5"}}), 3010e-6);
    }

    void queuedWorkDoesNotHideASlowHost()
    {
        const MadeProgram program{{{Action::Launch, "gemm", 9000}, {Action::Host, "log", 3000}}};
        VERIFY_PREDICTS(predicted(program, {.faster = {"gemm=9"}}), 3008e-6);
    }

    void aShortRecordingGivesTheSettledStep()
    {
        // Without the synchronisation, each step's first kernel queues behind the last step's.
        const MadeProgram program{{{Action::Launch, "copy", 100},
                                   {Action::Host, "prepare", 4000},
                                   {Action::Launch, "gemm", 3000},
                                   {Action::StreamSync}}};
        VERIFY_PREDICTS(predicted(program.record(3), {.assume = {"no-sync"}}), 4015e-6);
    }

    void aLaunchThatWaitsForAFullQueueIsNoHostWork()
    {
        const MadeProgram program{QList<Action>(600, {Action::Launch, "gemm", 100})};
        VERIFY_PREDICTS(predicted(program, {.faster = {"gemm=4"}}), 600 * 26e-6);
    }

    void aFullQueueLimitsHowMuchHostWorkIsHidden()
    {
        MadeProgram program{QList<Action>(2000, {Action::Launch, "gemm", 40})};
        program.step += {Action::Host, "log", 60'000};
        const double simulatedS = program.with("gemm", 2).steadyStepS();
        QVERIFY(simulatedS > 1.05 * (60'000 + 2000 * 6) * 1e-6);
        VERIFY_PREDICTS(predicted(program, {.faster = {"gemm=2"}}), simulatedS);
    }

    void aGraphRemovesLaunchesButNotTheLoader()
    {
        MadeProgram program{.step = QList<Action>(100, {Action::Launch, "add", 20}),
                            .dispatch = 80};
        program.step << Action{Action::StreamSync} << Action{Action::Host, "load_data", 900};
        VERIFY_PREDICTS(predicted(program, {.assume = {"graphs"}}), (100 * 20.5 + 900 + 90) * 1e-6);
        VERIFY_PREDICTS(predicted(program, {.assume = {"fast-loader"}}), (100 * 82 + 30) * 1e-6);
        VERIFY_PREDICTS(predicted(program, {.assume = {"graphs", "fast-loader"}}),
                        (100 * 20.5 + 90) * 1e-6);
    }

    void onlyTheTransferOfACollectiveShrinks()
    {
        const MadeProgram program{
            .step = {{.kind = Action::Launch, .name = "gemm", .length = 1000, .slowRank = 2},
                     {Action::Collective, allReduce, 800}},
            .ranks = 4};
        VERIFY_PREDICTS(predicted(program, {.faster = {"nccl=2"}}), 3400e-6);
        VERIFY_PREDICTS(predicted(program, {.assume = {"no-straggler"}}), 1800e-6);
        VERIFY_PREDICTS(predicted(program, {.assume = {"overlap"}}), 3000e-6);
    }
};

QTEST_GUILESS_MAIN(TestReplay)
#include "tst_replay.moc"
