// What the timeline shows beside the file's own events.

#include "eventedges.h"
#include "madetrace.h"
#include "shownlanes.h"
#include "testing.h"
#include "tracecolors.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestLanes : public QObject
{
    Q_OBJECT

private slots:
    void theQueueCountsWorkThatHasNotStarted()
    {
        MadeTrace trace;
        trace.launch(0, "a", 5, 100);
        trace.launch(10, "b", 105, 10);
        trace.launch(20, "c", 115, 10);
        const auto timeline = std::move(trace).analysed().timeline;
        const auto queue =
            std::ranges::find(timeline->lanes, QString("GPU 0 launch queue"), &Lane::name);
        QCOMPARE(queue->values, std::vector<double>({1, 0, 1, 2, 1, 0}));
        QVERIFY(queue->events[3].span() == TimeSpan(20'000, 105'000));
    }

    void aKernelLeadsBackToWhatItWaitedForLast()
    {
        MadeTrace trace;
        trace.launch(0, "producer", 5, 100);
        const quint32 wait = trace.call("cudaStreamWaitEvent", 10);
        trace.onStream(8).launch(20, "consumer", 106, 10);
        trace.builder.addWait({wait, trace.stream(8), trace.stream(7)});
        const auto timeline = std::move(trace).analysed().timeline;
        const auto follow = [&](TimeSpan span, Direction direction) {
            const EventId id = eventAt(*timeline, span);
            return describe(*timeline, followEdge(*timeline, id, edgesAround(*timeline, id),
                                                  direction, [](Edge::Kind) { return true; }));
        };
        QCOMPARE(follow({106'000, 116'000}, Direction::Backward), "producer@5");
        QCOMPARE(follow({5'000, 105'000}, Direction::Forward), "consumer@106");
    }

    void shortCollectivesAreNeverQuiet()
    {
        MadeTrace trace;
        trace.launch(0, "gemm", 5, 1000);
        trace.onStream(8).launch(10, "ncclKernel_AllReduce", 20, 1);
        trace.onStream(9).launch(20, "fill", 30, 1);
        trace.onStream(10).launch(30, "fill", 40, 1);
        const auto timeline = std::move(trace).analysed().timeline;
        QStringList quiet;
        for (const ShownLane &shown : shownLanes(*timeline)) {
            if (shown.isQuiet)
                quiet += timeline->lanes[shown.lane].name;
        }
        QCOMPARE(quiet, QStringList({"GPU 0 stream 9", "GPU 0 stream 10"}));
    }

    void hiddenLanesAreNotInTheTotals()
    {
        const Answer answer = answerOn("timeline", fixtureRuns({"pytorch/input-bound.json"}),
                                       {{"lane_filter", "stream 9"}});
        const TableModel &totals = answer.main();
        QCOMPARE(totals.rowCount(), 1);
        VERIFY_NEAR(totals.cell(0, "share").value.toDouble(), 0.2);
    }

    void namesHaveTheirOwnColours()
    {
        QVERIFY(eventColorByName(labelOfOperator("aten::mm"))
                != eventColorByName(labelOfOperator("aten::add")));
        QCOMPARE(eventColorByName(labelOfRange("Block_1")),
                 eventColorByName(labelOfRange("Block_27")));
    }

    void twoRunsAreAlignedAtAStep()
    {
        const RunViews runs =
            runsOf({load(writeScratch("old.json", traceOf(stepsOf({100, 100, 100}, 10)))).profile,
                    load(writeScratch("new.json", traceOf(stepsOf({150, 150, 150}, 10)))).profile});
        const ChartTimeline scene = answerOn("timeline", runs,
                                             {{"old", QVariant::fromValue(runs[0].id)},
                                              {"new", QVariant::fromValue(runs[1].id)},
                                              {"step", 2}})
                                        .chart()
                                        .timeline;
        QList<qint64> startsNs;
        for (const Lane &lane : scene.events->lanes) {
            if (lane.kind == Lane::Kind::Stream)
                startsNs += lane.events.at(1).startNs;
        }
        QCOMPARE(startsNs.size(), 2);
        QCOMPARE(startsNs[0], startsNs[1]);
        QCOMPARE(scene.range->lengthNs(), 150'000);
    }
};

QTEST_GUILESS_MAIN(TestLanes)
#include "tst_lanes.moc"
