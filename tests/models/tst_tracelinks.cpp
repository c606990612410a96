// The Link stage.

#include "madetrace.h"
#include "testing.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestTraceLinks : public QObject
{
    Q_OBJECT

private slots:
    void aLaunchLeadsToAllItsKernels()
    {
        MadeTrace trace;
        const quint32 replay = trace.call("cudaGraphLaunch", 5);
        trace.work(labelOfKernel("b"), 30, 5, replay);
        trace.work(labelOfKernel("a"), 20, 5, replay);
        trace.onStream(8).work(labelOfKernel("c"), 22, 5, replay);
        trace.work(labelOfKernel("stray"), 40, 5, 99);
        QCOMPARE(edgesOf(std::move(trace).linked().timeline, Edge::Kind::Launch),
                 QStringList({"cudaGraphLaunch@5 > a@20", "cudaGraphLaunch@5 > b@30",
                              "cudaGraphLaunch@5 > c@22"}));
    }

    void onlyAClosedCaptureExcusesALaunch()
    {
        MadeTrace trace;
        trace.call("cudaLaunchKernel", 1);
        trace.call("cudaStreamBeginCapture", 10);
        trace.call("cudaLaunchKernel", 12);
        trace.onThread(1).call("cudaLaunchKernel", 14);
        trace.onThread(0).call("cudaStreamEndCapture", 20);
        trace.launch(25, "kept", 27, 1);
        trace.call("cudaStreamBeginCapture", 30);
        trace.call("cudaLaunchKernel", 32);
        QCOMPARE(std::move(trace).linked().timeline.lostLaunchesNs,
                 std::vector<qint64>({1000, 32'000}));
    }

    void aWaitIsForWhatWasLaunchedBeforeTheRecord()
    {
        MadeTrace trace;
        trace.launch(1, "awaited", 10, 50);
        const quint32 record = trace.call("cudaEventRecord", 3);
        trace.launch(5, "later", 60, 100);
        trace.onStream(8).launch(7, "earlier", 12, 5);
        trace.builder.addWait(
            {trace.call("cudaStreamWaitEvent", 9), trace.stream(8), trace.stream(7), record});
        trace.launch(11, "waiting", 61, 5);
        trace.builder.addWait({trace.call("cudaStreamSynchronize", 13), {}, trace.stream(8)});
        trace.builder.addWait({trace.call("cudaDeviceSynchronize", 70)});
        const Timeline timeline = std::move(trace).linked().timeline;
        QCOMPARE(edgesOf(timeline, Edge::Kind::Record),
                 QStringList("awaited@10 > cudaEventRecord@3"));
        QCOMPARE(edgesOf(timeline, Edge::Kind::StreamWait), QStringList("awaited@10 > waiting@61"));
        QCOMPARE(edgesOf(timeline, Edge::Kind::Synchronisation),
                 QStringList({"waiting@61 > cudaStreamSynchronize@13",
                              "later@60 > cudaDeviceSynchronize@70"}));
    }

    void kinetoRecordsWaitsSizesAndNodes()
    {
        const auto onGpu = [](const char *category, const char *name, double start,
                              const QString &arguments, const char *stream) {
            return range(category, name, start, 5,
                         arguments + QString(", 'device': 0, 'stream': ") + stream, stream, "0");
        };
        const auto call = [](const char *name, int correlation) {
            return range("cuda_runtime", name, 2 * correlation, 1,
                         QString("'correlation': %1").arg(correlation));
        };
        const ProfilePtr profile =
            loadEvents({call("cudaMemcpyAsync", 1), call("cudaEventRecord", 2),
                        call("cudaStreamWaitEvent", 3), call("cudaGraphLaunch", 4),
                        onGpu("gpu_memcpy", "copy", 20, "'correlation': 1, 'bytes': 4096", "7"),
                        onGpu("cuda_sync", "Stream Wait Event", 6,
                              "'External id': 3, 'wait_on_stream': 7, "
                              "'wait_on_cuda_event_record_corr_id': 2, 'correlation': 3",
                              "8"),
                        onGpu("kernel", "k", 30,
                              "'correlation': 4, 'graph id': 2, 'graph node id': 8589934593", "8")})
                .profile;
        const Timeline &timeline = *profile->runs.at(0).timeline;
        QCOMPARE(edgesOf(timeline, Edge::Kind::StreamWait), QStringList("copy@20 > k@30"));
        QCOMPARE(std::ranges::find(timeline.labels, "copy", &EventLabel::name)->bytes, 4096);
        QCOMPARE(std::ranges::find(timeline.labels, "k", &EventLabel::name)->graphNode, 8589934593);
    }

    void aNodeBelongsToTheLastOperatorOfItsNumber()
    {
        EventLabel node{.name = "MmBackward0", .nesting = Nesting::Function, .isBackward = true};
        MadeTrace trace;
        trace.add(labelOfOperator("aten::view"), 0, 2, {.sequence = 4});
        trace.add(labelOfOperator("aten::mm"), 5, 2, {.sequence = 4});
        trace.add(labelOfOperator("aten::relu"), 10, 2, {.sequence = 5});
        trace.onThread(1).add(node, 20, 5, {.sequence = 4});
        trace.add(node, 30, 5, {.sequence = 9});
        QCOMPARE(edgesOf(std::move(trace).linked().timeline, Edge::Kind::Backward),
                 QStringList("aten::mm@5 > MmBackward0@20"));
    }

    void aKernelCannotOutlastLaterLaunches()
    {
        MadeTrace trace;
        for (int call = 0; call < 5; ++call)
            trace.launch(call, "gemm", 100 + 200 * call, call == 1 ? 50'000 : 100);
        const Run run = std::move(trace).analysed();
        QCOMPARE(rowsOf(run), QStringList("|gemm 500"));
        VERIFY_CONTAINS(run.notes.join(u' '), "49.90 ms of it is left out");

        // The branches of one graph do run side by side.
        MadeTrace graph;
        const quint32 replay = graph.call("cudaGraphLaunch", 1);
        for (int node = 0; node < 5; ++node)
            graph.work(labelOfKernel("gemm"), 100 + 200 * node, node == 1 ? 50'000 : 100, replay);
        QCOMPARE(rowsOf(std::move(graph).analysed()), QStringList("|gemm 50400"));
    }
};

QTEST_GUILESS_MAIN(TestTraceLinks)
#include "tst_tracelinks.moc"
